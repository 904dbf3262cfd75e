#include "tools/review/target.h"

#include "tools/review/series.h"
#include "unit/git/project.h"

namespace shim::test {

using tools::review::Target;

struct Targets : Project {
  Target last;

  /// The resolved target, with the names of tags for their hashes; or the error.
  std::string resolved(Target target) {
    git::Context context(60s);
    const auto found = resolve(context, root / "sub", std::move(target), state);
    if (!found) return found.error().message;
    last = *found;
    const auto tag = [this](const std::optional<std::string>& hash) {
      return hash ? std::string(trim(sh("git tag --points-at " + *hash))) : "-";
    };
    return cat(*string_member(encoded(last), "kind"), " ", last.name, " ", tag(last.commit), " ",
               tag(last.merge_base));
  }
};

BOOST_FIXTURE_TEST_SUITE(targets, Targets)

BOOST_AUTO_TEST_CASE(the_default_is_the_uncommitted_work_and_then_the_branch) {
  sh("git tag first; git checkout -qb topic");
  BOOST_TEST(has(resolved({}), "nothing to review"));
  BOOST_TEST(has(resolved({Target::Kind::kUncommitted}), "nothing to review"));
  sh("touch n");
  BOOST_TEST(resolved({}) == "uncommitted  - -");
  const auto earlier = last;
  sh("commit; git tag second");
  BOOST_TEST(resolved({}) == "base main first first");
  BOOST_TEST(resolved(earlier) == "uncommitted  - first");
  BOOST_TEST(resolved(last) == "uncommitted  - first");

  sh("git clone -q . ../clone; cd ../clone; git checkout -qb work; touch m; commit;"
     "git branch -f topic first; git branch -u origin/topic topic");
  root.replace_filename("clone");
  BOOST_TEST(resolved({}) == "base origin/topic second second");
  BOOST_TEST(resolved({Target::Kind::kBase, "topic"}) == "base topic second second");
  BOOST_TEST(resolved({Target::Kind::kBase, "first"}) == "base first first first");
  sh("git checkout -q --orphan apart; commit");
  BOOST_TEST(has(resolved({}), "no commit in common"));
  sh("rm -rf .git; git init -q");
  BOOST_TEST(resolved({}) == "uncommitted  - -");
}

BOOST_AUTO_TEST_CASE(a_commit_stays_under_fixes_and_follows_an_amendment) {
  sh("git tag first");
  BOOST_TEST(resolved({Target::Kind::kCommit, "HEAD"}) == "commit HEAD first -");
  sh("touch n; commit; git tag second");
  BOOST_TEST(resolved(last) == "commit HEAD first -");
  BOOST_TEST(resolved({Target::Kind::kCommit, "HEAD"}) == "commit HEAD second -");
  sh("git commit -q --amend -m other; git tag amended");
  BOOST_TEST(resolved(last) == "commit HEAD amended -");
  sh("git commit -q --allow-empty -m empty");
  BOOST_TEST(has(resolved({Target::Kind::kCommit, "HEAD"}), "changes no file"));
  for (const char* name : {"mian", "--all", "first..second", "HEAD@{99}", "HEAD:a"}) {
    BOOST_TEST(has(resolved({Target::Kind::kCommit, name}), "has no branch or commit"));
  }
}

BOOST_AUTO_TEST_CASE(a_relative_base_stays_under_fixes) {
  sh("git tag first; touch n; commit; git tag second; touch m");
  BOOST_TEST(resolved({Target::Kind::kBase, "HEAD"}) == "base HEAD second second");
  const auto against_head = last;
  BOOST_TEST(resolved({Target::Kind::kBase, "HEAD~1"}) == "base HEAD~1 first first");
  sh("commit");
  BOOST_TEST(resolved(last) == "base HEAD~1 first first");
  BOOST_TEST(resolved(against_head) == "base HEAD second second");
}

BOOST_AUTO_TEST_CASE(a_base_stays_when_the_fixes_or_the_work_go_into_it) {
  sh("git tag first; touch n");
  BOOST_TEST(resolved({Target::Kind::kBase, "main"}) == "base main first first");
  for (const char* fix : {"commit; git tag second", "touch m; commit; git tag third"}) {
    sh(fix);
    BOOST_TEST(resolved(last) == "base main first first");
  }

  sh("git checkout -qb topic; touch t; commit");
  BOOST_TEST(resolved({Target::Kind::kBase, "main"}) == "base main third third");
  sh("git checkout -q main; touch others; commit; git tag fourth; git checkout -q topic;"
     "git merge -q --no-edit main");
  BOOST_TEST(resolved(last) == "base main fourth fourth");
  sh("git branch -f main; touch fix; commit");
  BOOST_TEST(resolved(last) == "base main fourth fourth");
  BOOST_TEST(resolved(last) == "base main fourth fourth");
}

BOOST_AUTO_TEST_CASE(the_command_that_the_reviewer_is_given_shows_a_merge) {
  sh("git checkout -qb topic; echo merged-line >n; commit; git checkout -q main;"
     "git merge -q --no-ff -m merge topic");
  resolved({Target::Kind::kCommit, "HEAD"});
  const auto task = tools::review::Series{.target = last}.work().instructions;
  BOOST_TEST(has(sh(std::string(split(task, '`').at(1))), "+merged-line"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test

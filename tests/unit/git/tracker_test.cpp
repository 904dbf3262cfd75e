#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "project.h"

namespace shim::test {

BOOST_FIXTURE_TEST_SUITE(tracker, Project)

BOOST_AUTO_TEST_CASE(lists_what_differs_and_nothing_else) {
  sh("echo mine >>b; echo mine >untracked; echo staged >staged; git add staged");
  const auto stored = sh("find .git -type f -exec cksum {} + | sort");
  BOOST_TEST(changed_by("echo x >>a; rm sub/c; echo n >sub/new; echo o >x.o; echo t >t; rm t") ==
             "~a -sub/c +sub/new");
  BOOST_TEST(changed_by("touch a b untracked .gitignore; cp staged t; mv t staged") == "");
  BOOST_TEST(changed_by("git show HEAD:b >b; rm untracked; chmod +x a") == "~a ~b -untracked");
  BOOST_TEST(sh("find .git -type f -exec cksum {} + | sort") == stored);
  BOOST_TEST(changed_by("echo y >>b; commit") == "~b");
  BOOST_TEST(os::list_names(state / "writers") == std::vector<std::string>{"locks"});
}

BOOST_AUTO_TEST_CASE(sees_edits_that_git_would_miss) {
  sh("git update-index --assume-unchanged a; git update-index --skip-worktree b; echo 1 >u");
  BOOST_TEST(changed_by("echo x >>a; echo B >b; echo 2 >u") == "~a ~b ~u");
  BOOST_TEST(changed_by("echo C >sub/c; touch -r .gitignore sub/c; echo 3 >u") == "~sub/c ~u");
}

BOOST_AUTO_TEST_CASE(takes_any_name_and_follows_no_link) {
  BOOST_TEST(
      changed_by(R"sh(touch -- '  ctime: 1' -x "$(printf 'n\nl\t\377')"; mkfifo pipe; commit)sh") ==
      "+  ctime: 1 +-x +n\nl\t\377");
  BOOST_TEST(
      changed_by(
          "echo x >'  ctime: 1'; mv sub ../out; ln -s ../out sub; rm b; mkdir b; touch b/f") ==
      "~  ctime: 1 -b +b/f +sub -sub/c");
}

BOOST_AUTO_TEST_CASE(a_change_of_the_ignore_rules_changes_no_other_file) {
  sh("mkdir only; touch old.o only/old.o u");
  BOOST_TEST(changed_by("echo u >.gitignore; touch only/new") == "~.gitignore +only/new");
}

BOOST_AUTO_TEST_CASE(works_in_every_kind_of_working_tree) {
  BOOST_TEST(git::find_repository(root / "sub")->root == root);
  sh("ln -s project/sub ../link; mkdir ../.git");
  BOOST_TEST(git::find_repository(folder / "link")->root == root);
  BOOST_TEST(!git::repository_at(folder));
  sh("git worktree add -q ../linked; git init -q ../unborn; echo 1 >../unborn/f;"
     "git init -q --object-format=sha256 ../sha256; (cd ../sha256; echo 1 >f; commit);"
     "git clone -q . ../sparse; git -C ../sparse sparse-checkout set --cone --sparse-index none;"
     "git update-index --split-index");
  BOOST_TEST(changed_by("touch b; echo x >a") == "~a");
  root.replace_filename("linked");
  BOOST_TEST(changed_by("echo x >a; echo 'gitdir: ../unborn/.git' >.git; touch n") == "~a +n");
  root.replace_filename("unborn");
  BOOST_TEST(changed_by("echo 2 >f; touch g") == "~f +g");
  root.replace_filename("sha256");
  BOOST_TEST(changed_by("touch f g") == "+g");
  root.replace_filename("sparse");
  BOOST_TEST(changed_by("touch b") == "");
  BOOST_TEST(changed_by("mkdir sub; echo x >sub/c") == "+sub/c");
}

BOOST_AUTO_TEST_CASE(compares_the_raw_bytes_of_converted_files) {
  sh(R"(git config filter.rot.clean 'tr a-z n-za-m'; printf 'r filter=rot\n*.txt text\n' >.gitattributes
        echo secret >r; printf 'a\r\nb\n' >mixed.txt; printf 'a\r\n' >dos.txt; commit)");
  BOOST_TEST(changed_by("touch r mixed.txt dos.txt") == "");
  sh("echo >>a; commit");
  BOOST_TEST(changed_by(R"(echo frperg >r; printf 'a\nb\r\n' >mixed.txt)") == "~mixed.txt ~r");
}

BOOST_AUTO_TEST_CASE(looks_into_nested_repositories_and_runs_nothing_of_theirs) {
  sh("git clone -q . ../lib; git submodule -q add ../lib module; commit; git clone -q ../lib "
     "nested");
  const auto plant = plant_programs();
  sh(cat("(cd module; ", plant, "); (cd nested; ", plant, "); ", plant));
  write_script(root / "x.o" / "git", cat("touch ", (folder / "ran").string()));
  const auto path = os::env("PATH").value();
  ::setenv("PATH", cat((root / "x.o").string(), ":", path).c_str(), 1);
  const auto changed =
      changed_by("echo A >b; echo B >module/b; touch module/a module/n nested/n.o; rm nested/b");
  ::setenv("PATH", path.c_str(), 1);
  BOOST_TEST(changed == "~b ~module/b +module/n -nested/b");
  BOOST_TEST(programs_run() == "(absent)");
}

BOOST_AUTO_TEST_CASE(fetches_no_missing_object) {
  sh(cat(plant_programs(),
         R"(git config remote.origin.url ../lib; git config remote.origin.promisor true
     git config remote.origin.uploadpack $p; rm -rf .git/objects/?? .git/info)"));
  BOOST_TEST(has(changed_by("touch b"), "~b These files were written to"));
  BOOST_TEST(programs_run() == "(absent)");
}

BOOST_AUTO_TEST_CASE(says_when_the_list_is_partial) {
  sh("seq 100 >big; seq 100 >kept");
  const auto changes = track("touch big; echo B >b", {60s, 100, 1000});
  BOOST_TEST(has(spelt(changes), "~b ~big These files were written to"));
  BOOST_TEST(has(changes.partial, "could not be read: big."));
  BOOST_TEST(track("true", {0s, 100, 1000}).failed);
  BOOST_TEST(
      has(changed_by("echo x >>a; rm -rf .git"), "~a The list of changed files may be incomplete"));
}

BOOST_AUTO_TEST_CASE(notices_other_writers) {
  {
    const git::Writer first(state, root);
    const git::Writer elsewhere(state, folder);
    BOOST_TEST(!first.overlapped());
    BOOST_TEST(has(changed_by("touch n"), "+n Another call or job"));
    BOOST_TEST(first.overlapped());
    BOOST_TEST(!elsewhere.overlapped());
  }
  const pid_t other = ::fork();
  if (other == 0) {
    const git::Writer theirs(state, root);
    std::raise(SIGSTOP);
    ::_exit(0);
  }
  ::waitpid(other, nullptr, WUNTRACED);
  std::optional<git::Writer> writer(std::in_place, state, root);
  BOOST_TEST(writer->overlapped());
  ::kill(other, SIGKILL);
  ::waitpid(other, nullptr, 0);
  writer.emplace(state, root);
  BOOST_TEST(!writer->overlapped());
}

BOOST_AUTO_TEST_CASE(a_git_that_hangs_can_be_abandoned) {
  sh("mkfifo sub/.gitignore");
  bool ready = false;
  git::ChangeTracker tracker(loop, repository(), state, [&] { ready = true; });
  const auto changes = await<git::Changes>([&](auto done) { return tracker.finish(done), 0; });
  BOOST_TEST(spelt(changes) == "");
  BOOST_TEST(!ready);
}

BOOST_AUTO_TEST_CASE(new_files_are_found_whether_or_not_the_index_has_changed) {
  // Only an index that is clearly older than the snapshot is trusted to be unchanged.
  sh("git clone -q . ../lib; git submodule -q add ../lib module; git clone -q . clone; sleep 0.05");
  BOOST_TEST(
      changed_by("touch n module/n clone/n; git -C module add n; rm b; mkdir b; touch b/n") ==
      "-b +b/n +clone/n +module/n +n");
  BOOST_TEST(changed_by("touch staged forced.o; git add -f staged forced.o") ==
             "+forced.o +staged");
  // Git writes through a link, which itself stays as it was.
  sh("mv .git/index ../index; ln -s ../../index .git/index; sleep 0.05");
  BOOST_TEST(changed_by("touch linked; git add linked") == "+linked");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test

#include "git/apply.h"

#include "git/records.h"
#include "git/saved.h"
#include "git/worktree.h"
#include "project.h"

namespace shim::test {

namespace fs = std::filesystem;

struct Jobs : Project {
  int records = 0;
  fs::path last;
  git::Changes saved;

  fs::path next_folder() { return last = state / std::to_string(++records); }

  fs::path save_since(const fs::path& snapshot) {
    saved = must(await<Result<git::Changes>>(
        [&](auto done) { return git::save_changes(loop, snapshot, next_folder(), done); }));
    return last;
  }

  /// Runs `script` in the project, and returns the folder of its change.
  fs::path job(const std::string& script) {
    const auto snapshot = next_folder();
    must(await<Result<>>(
        [&](auto done) { return git::save_snapshot(loop, repository(), {}, snapshot, done); }));
    sh(script);
    return save_since(snapshot);
  }

  /// The conflicts, or the error.
  std::string carry_out(decltype(git::apply)& action, const std::vector<fs::path>& changes) {
    const auto applied = await<Result<git::Applied>>(
        [&](auto done) { return action(loop, root, changes, next_folder(), done); });
    if (applied) saved = applied->changes;
    return applied ? join(applied->conflicts, " ") : applied.error().message;
  }

  git::Worktree add_worktree() {
    return must(await<Result<git::Worktree>>([&](auto done) {
      return git::add_worktree(loop, repository(), {}, folder / "tree", state / "start", done);
    }));
  }

  /// Every path with its kind, permissions, target and checksum.
  std::string contents(const std::string& where = ".") {
    return sh(cat("cd ", where, R"(; find . -name .git -prune -o -type f -exec cksum {} + | sort
      find . -mindepth 1 -name .git -prune -o -exec ls -ld {} + | awk '{$2=$5=$6=$7=$8=""; print}' | sort)"));
  }

  std::string git_folder() { return sh("find .git -type f -exec cksum {} + | sort"); }
};

constexpr auto kOddFiles = R"(
  git config filter.rot.clean 'tr a-z n-za-m'; printf 'r filter=rot\n*.txt text\n' >.gitattributes
  echo secret >r; printf 'a\r\nb\n' >mixed.txt; printf 'a\r\n' >dos.txt; printf '\0\1' >bin
  ln -s a link; seq 100 >moved; echo f >file; commit; echo mine >>b; echo key >key; chmod 600 key; )";

constexpr auto kOddEdits = R"sh(
  echo other >r; printf 'c\r\n' | tee -a mixed.txt >>dos.txt; printf '\0\2' >bin; rm link key
  ln -s b link; mkdir -p new/deep; mv moved new/deep/name; echo 101 >>new/deep/name; chmod +x a
  echo job >>b; rm -r sub file; echo s >sub; mkdir file; printf x >"$(printf 'file/"\\\n\377')"; )sh";

BOOST_FIXTURE_TEST_SUITE(changes, Jobs)

BOOST_AUTO_TEST_CASE(undo_and_redo_are_exact_and_run_nothing) {
  sh(kOddFiles + plant_programs());
  const auto before = contents();
  const auto stored = git_folder();
  const auto change = job(kOddEdits);
  const auto after = contents();
  std::vector<std::string> counts;
  for (const auto& file : saved.files)
    counts.push_back(cat(file.path, " ", file.added_lines, " ", file.removed_lines));
  BOOST_TEST(has(join(counts, ","), "a 0 0,b 1 0,bin 0 0,dos.txt 1 0,file 0 1,"));
  BOOST_TEST(has(join(counts, ","), "moved 0 0,new/deep/name 1 0,r 1 1,"));
  BOOST_TEST(saved.partial.empty());

  BOOST_TEST(carry_out(git::undo, {change}) == "");
  BOOST_TEST(contents() == before);
  sh(cat("cp -Rp . ../copy; cd ../copy; rm -rf .git .gitattributes; git apply ",
         saved.patch_file.string(), "; cp -p ../project/.gitattributes ."));
  BOOST_TEST(contents("../copy") == after);
  BOOST_TEST(carry_out(git::apply, {fs::path(last)}) == "");
  BOOST_TEST(contents() == after);
  BOOST_TEST(git_folder() == stored);
  BOOST_TEST(programs_run() == "(absent)");
}

BOOST_AUTO_TEST_CASE(undo_restores_line_ends_of_which_the_config_says_nothing) {
  sh("rm a; git -c core.autocrlf=true checkout -q a; touch -d 2020-01-01T00:00:00 a; git -c "
     "core.autocrlf=true add a");
  const auto before = contents();
  BOOST_TEST(carry_out(git::undo, {job("rm a")}) == "");
  BOOST_TEST(contents() == before);
}

BOOST_AUTO_TEST_CASE(undo_spares_the_users_edits_in_the_same_file) {
  sh("echo earlier >>a");
  const auto first = job("sed s/^15$/job/ a >t; cat t >a; rm t");
  const auto second = job("sed s/^job$/rework/ a >t; cat t >a; rm t; touch n");
  sh("sed s/^2$/later/ a >t; mv t a; chmod 700 a; echo later >b");
  BOOST_TEST(carry_out(git::undo, {first}) == "a");
  BOOST_TEST(carry_out(git::undo, {first, second}) == "");
  BOOST_TEST(spelt(saved) == "~a +n");
  BOOST_TEST(sh("test -x a; cat a b") == sh("seq 30 | sed s/^2$/later/; echo earlier; echo later"));
}

BOOST_AUTO_TEST_CASE(a_conflict_names_the_files_and_changes_none) {
  sh("printf '\\0' >bin; touch gone");
  const auto change = job("echo 1 >>a; echo 1 >b; echo 1 >>bin; echo 1 >new; rm -r sub gone");
  sh("echo 2 | tee b bin >new; mkdir ../out gone; ln -s ../out sub; touch gone/x.o");
  const auto before = contents();
  BOOST_TEST(carry_out(git::undo, {change}) == "b bin gone new sub/c");
  BOOST_TEST(contents() == before);
  BOOST_TEST(os::list_names(folder / "out").empty());
  BOOST_TEST(!os::path_exists(last));
}

BOOST_AUTO_TEST_CASE(nothing_is_written_through_a_link_that_the_same_action_makes) {
  sh("mkdir ../out; ln -s ../out d");
  const auto first = job("rm d");
  sh("mkdir d; echo x >d/x");
  const auto second = job("rm -r d");
  BOOST_TEST(carry_out(git::undo, {first, second}) == "d/x");
  BOOST_TEST(os::list_names(folder / "out").empty());
}

BOOST_AUTO_TEST_CASE(a_worktree_is_not_read_with_a_git_in_its_project) {
  add_worktree();
  write_script(root / "x.o" / "git", cat("touch ", (folder / "ran").string()));
  sh("touch ../tree/n");
  const auto path = os::env("PATH").value();
  ::setenv("PATH", cat((root / "x.o").string(), ":", path).c_str(), 1);
  const auto changes = await<Result<git::Changes>>(
      [&](auto done) { return git::save_changes(loop, state / "start", next_folder(), done); });
  ::setenv("PATH", path.c_str(), 1);
  BOOST_TEST(programs_run() == "(absent)");
  BOOST_TEST(spelt(must(changes)) == "+n");
}

BOOST_AUTO_TEST_CASE(a_failed_write_is_rolled_back) {
  // No system takes a path this long, though each of its folders can be opened.
  const std::string part(250, 'd');
  const auto change = job(cat("echo 1 >a; rm b; mkdir ", part, "; touch ", part, "/", part));
  BOOST_TEST(carry_out(git::undo, {change}) == "");
  const auto project = root;
  while (root.string().size() < ::pathconf("/", _PC_PATH_MAX) - 400UL)
    root /= std::string(100, 'r');
  fs::create_directories(root);
  sh(cat("cp -p ", project.string(), "/[ab] ."));
  const auto before = contents();
  BOOST_TEST(has(carry_out(git::apply, {change}), "No file was changed"));
  BOOST_TEST(contents() == before);
}

BOOST_AUTO_TEST_CASE(undo_never_deletes_a_file_that_was_ignored) {
  sh("echo mine >key.o");
  const auto change = job("sleep 0.03; : >.gitignore; echo more >>key.o");
  BOOST_TEST(has(spelt(saved), "~.gitignore ~key.o The patch leaves out"));
  BOOST_TEST(has(carry_out(git::undo, {change}), "ignored before: key.o"));
  BOOST_TEST(file_text(root / "key.o") == "mine\nmore\n");
}

BOOST_AUTO_TEST_CASE(undo_keeps_a_file_that_the_job_moved_in_from_among_the_ignored) {
  sh("mkdir dir.o; echo mine | tee key.o dir.o/deep dir.o/old >rewritten.o;"
     "touch -d 2020-01-01T00:00:00 dir.o/old; sleep 0.05");
  const auto change =
      job("mv key.o key; echo more >>key; mv dir.o/deep sub; cp -p dir.o/old copy; mv a renamed;"
          "cat rewritten.o >rewritten; rm rewritten.o");
  BOOST_TEST(spelt(saved) == "-a +copy +key +renamed +rewritten +sub/deep");
  BOOST_TEST(carry_out(git::undo, {change}) == "");
  BOOST_TEST(file_text(root / "key") == "mine\nmore\n");
  BOOST_TEST(sh("git status --short") == "?? key\n?? sub/deep\n");
  BOOST_TEST(has(spelt(saved), "-a +copy +renamed +rewritten These files were kept"));
  BOOST_TEST(has(spelt(saved), "only copy: key, sub/deep."));
  BOOST_TEST(has(spelt(saved), "cannot bring back: key.o, rewritten.o."));
}

BOOST_AUTO_TEST_CASE(reads_each_format_and_refuses_a_damaged_record) {
  const auto store = [&](std::string fields) {
    std::ranges::replace(fields, '|', '\0');
    write_file(folder / "stored" / "index", fields);
    write_file(folder / "stored" / "contents", "xnew\n");
    return carry_out(git::apply, {folder / "stored"});
  };
  BOOST_TEST(store("changes 1|1|n|0|0|0|0|0|0|-1|1|420|4|7|7|9|1|0|0|") == "");
  BOOST_TEST(file_text(root / "n") == "new\n");
  BOOST_TEST(store("changes 2|1|m|0|0|0|0|0|0|-1|1|420|4|7|7|9|1|0|0|1|m|1|m.o|") == "");
  BOOST_TEST(file_text(root / "m") == "new\n");
  BOOST_TEST(has(store("changes 1|1|../n|0|0|0|0|0|0|-1|1|420|4|7|7|9|1|0|0|"), "damaged"));
  BOOST_TEST(has(store("changes 1|1|n|0|0|"), "damaged"));
  BOOST_TEST(has(store("changes 3|"), "newer release"));
}

BOOST_AUTO_TEST_CASE(a_worktree_starts_from_the_project_and_leaves_nothing) {
  sh(
      cat("git clone -q . ../lib; git submodule -q add ../lib module; git worktree add -q ../users;"
          "rm -r ../users;",
          kOddFiles, "git add b; rm .gitmodules; git update-index --split-index"));
  const auto status = sh("git -C module add -A; git status --short");
  const auto before = contents();
  sh("touch x.o; cp .git/config ../config;" + plant_programs());
  const auto stored = git_folder();
  BOOST_TEST(add_worktree().left_out.empty());
  BOOST_TEST(contents("../tree") == before);
  BOOST_TEST(programs_run() == "(absent)");
  BOOST_TEST(sh("rm x.o; mv .git/config ../planted-config; mv .git/info ../info; cp ../config .git;"
                "GIT_OPTIONAL_LOCKS=0 git -C ../tree status --short;"
                "mv ../planted-config .git/config; mv ../info .git") == status);

  // The times of files copied in the last few milliseconds prove nothing, so this dates it later.
  auto start = must(git::read_snapshot(state / "start"));
  start.time += 1s / 1ns;
  must(git::write_snapshot(state / "start", start));
  sh(cat("cd ../tree; ", kOddEdits, "echo 'gitdir: ../lib/.git' >.git; touch module/n"));
  must(await<Result<>>([&](auto done) {
    return git::save_next_snapshot(loop, state / "start", state / "next", done);
  }));
  BOOST_TEST(!must(git::read_snapshot(state / "next")).find("module/a")->blob.empty());
  sh("cd ../tree; echo rework >module/a");
  save_since(state / "next");
  BOOST_TEST(spelt(saved) == "~module/a");
  BOOST_TEST(contents() == before);
  BOOST_TEST(carry_out(git::apply, {save_since(state / "start")}) == "");
  BOOST_TEST(contents() == contents("../tree"));

  sh("chmod 500 ../tree/new");
  must(git::remove_worktree(root / ".git", folder / "tree"));
  BOOST_TEST(!os::path_exists(folder / "tree"));
  BOOST_TEST(git_folder() == stored);
  BOOST_TEST(programs_run() == "(absent)");
}

BOOST_AUTO_TEST_CASE(a_worktree_needs_no_commit_and_no_full_checkout) {
  sh("git worktree add -q ../linked; git -C ../linked sparse-checkout set --cone none;"
     "git init -q ../unborn; cd ../unborn; touch staged loose; git add staged");
  for (const char* name : {"unborn", "linked"}) {
    root.replace_filename(name);
    const auto listed = sh("git worktree list");
    add_worktree();
    BOOST_TEST(contents("../tree") == contents());
    BOOST_TEST(sh("git -C ../tree status --short") == sh("git status --short"));
    sh("rm -r ../tree");
    must(git::remove_worktree(repository().common_dir(), folder / "tree"));
    BOOST_TEST(sh("git worktree list") == listed);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace shim::test

#include "git/process.h"

#include <algorithm>
#include <charconv>

#include "base/scrub.h"
#include "base/text.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::git {
namespace {

constexpr std::size_t kMostOutput = std::size_t{256} << 20U;
constexpr std::size_t kMostBacklog = std::size_t{1} << 20U;

/// PATH may name a folder of the project, such as `.venv/bin`, in which the model can put a `git`.
Result<std::filesystem::path> find_git(const Context& context) {
  std::vector<std::filesystem::path> trees{context.project()};
  // A job in a worktree has the PATH of its project, in which other jobs write.
  if (const auto repository = trees[0].empty() ? std::nullopt : repository_at(trees[0])) {
    const auto common = repository->common_dir();
    if (common.filename() == ".git") trees.push_back(common.parent_path());
  }
  const auto is_inside = [&](const std::filesystem::path& path) {
    const auto real = os::real_path(path);
    // A repository at the top of the file system holds every git that there is.
    return std::ranges::any_of(trees, [&](const auto& tree) {
      return tree.has_relative_path() && os::path_inside(tree, real);
    });
  };
  for (const auto& program : os::find_on_path("git")) {
    if (!is_inside(program.parent_path()) && !is_inside(program)) return program;
  }
  return Error{"git is not on PATH, outside the project"};
}

os::Command command_for(const std::filesystem::path& program, const Invocation& invocation) {
  const auto& [root, git_dir] = invocation.repository;
  // Git before 2.36 would take `core.fsmonitor=false` for the name of a program.
  os::Command command{.program = program,
                      .args = {"--no-pager", "-c", "core.fsmonitor=", "-c",
                               "core.hooksPath=/dev/null", "-c", "core.quotePath=false"},
                      .directory = root};
  if (!git_dir.empty()) {
    command.args.push_back("--git-dir=" + git_dir.string());
    if (git_dir != root) command.args.push_back("--work-tree=" + root.string());
  }
  command.args.insert(command.args.end(), invocation.args.begin(), invocation.args.end());

  // A server that a git hook started has variables that name that hook's repository and index.
  for (const auto& [name, value] : os::environment()) {
    const bool is_config = name.starts_with("GIT_CONFIG_") && !invocation.isolated;
    if (name.starts_with("GIT_") && !is_config && name != "GIT_EXEC_PATH") command.env[name] = {};
  }
  // A partial clone fetches a missing object, with programs that its config names.
  command.env["GIT_NO_LAZY_FETCH"] = "1";
  command.env["GIT_ALLOW_PROTOCOL"] = "";
  command.env["GIT_NO_REPLACE_OBJECTS"] = "1";
  command.env["GIT_OPTIONAL_LOCKS"] = "0";
  command.env["GIT_FLUSH"] = "0";
  if (!invocation.index.empty()) command.env["GIT_INDEX_FILE"] = invocation.index.string();
  if (invocation.isolated) {
    command.env["GIT_CONFIG_NOSYSTEM"] = "1";
    command.env["GIT_ATTR_NOSYSTEM"] = "1";
    command.env["GIT_CEILING_DIRECTORIES"] = root.parent_path().string();
    // This is a folder of ours, with no config of a user in it.
    command.env["HOME"] = command.env["XDG_CONFIG_HOME"] =
        (git_dir.empty() ? root : git_dir).string();
  }
  return command;
}

}  // namespace

Process::Process(Context& context, Invocation invocation)
    : context_(context), invocation_(std::move(invocation)) {
  const auto program = find_git(context);
  if (!program) {
    failure_ = program.error();
    return;
  }
  const auto on_output = [this](std::string_view bytes) {
    if (invocation_.on_output) return invocation_.on_output(bytes);
    if (output_.size() > kMostOutput) failure_ = Error{"the repository has too many files"};
    if (!failure_) output_ += bytes;
  };
  const auto on_error_output = [this](std::string_view bytes) {
    if (errors_.size() < 4096) errors_ += bytes;
  };
  auto child =
      os::start_child(context.loop(), command_for(*program, invocation_),
                      {on_output, on_error_output, [this](os::ExitStatus end) { status_ = end; }});
  if (child) {
    child_ = std::move(*child);
  } else {
    failure_ = child.error();
  }
}

Process::~Process() {
  if (!child_ || status_) return;
  child_->kill();
  context_.loop().run_until([this] { return status_.has_value(); }, 1s);
}

void Process::write(std::string bytes) {
  if (failure_ || status_) return;
  child_->send(std::move(bytes));
  if (child_->backlog() < kMostBacklog) return;
  if (!context_.wait([this] { return status_ || child_->backlog() < kMostBacklog; })) {
    failure_ = context_.stop_reason();
  }
}

Result<std::string> Process::finish(int highest_success) {
  if (child_) child_->close_input();
  if (!context_.wait([this] { return failure_ || status_; })) return context_.stop_reason();
  if (failure_) return *failure_;
  if (status_->signal == 0 && status_->code >= 0 && status_->code <= highest_success) {
    return std::move(output_);
  }
  const auto said = quote_line(errors_, 500);
  return Error{cat("git ", invocation_.args.front(),
                   " failed: ", said.empty() ? status_->describe() : said)};
}

Result<std::string> run(Context& context, Invocation invocation, std::string input) {
  Process git(context, std::move(invocation));
  if (!input.empty()) git.write(std::move(input));
  return git.finish();
}

std::string_view take_until(std::string_view& text, char end) {
  const auto piece = text.substr(0, text.find(end));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

std::int64_t leading_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace shim::git

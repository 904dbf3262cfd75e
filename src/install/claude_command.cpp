#include "install/claude_command.h"

#include "base/scrub.h"
#include "base/text.h"
#include "os/platform.h"
#include "os/run.h"
#include "os/system.h"

namespace shim::install {
namespace {

struct ClaudeMcp {
  os::EventLoop& loop;
  const std::filesystem::path& program;

  Result<> run(std::string_view verb, const Place& place, const Words& more = {}) const {
    const char* scope = place.scope == Place::Scope::kUser ? "user"
                        : place.is_shared()                ? "project"
                                                           : "local";
    os::Command command{.program = program,
                        .args = {"mcp", std::string(verb), "--scope", scope, "--", place.name},
                        .directory = place.folder};
    command.args.insert(command.args.end(), more.begin(), more.end());
    const auto finished = os::run_to_end(loop, command, 60s);
    if (!finished) return finished.error();
    if (finished->status.success()) return {};
    const std::string said = quote(finished->error_output + finished->output, 2000);
    return Error{
        cat("`claude mcp ", verb, "` failed with ", finished->status.describe(), ": ", said)};
  }

  Result<> add(const Place& place, const json::object& members) const {
    if (auto ran = run("add-json", place, {to_json(members)}); !ran) return ran;
    if (read_entry(place)) return {};
    return Error{cat("`claude mcp add-json` did not write to ", place.file.string())};
  }

  Result<> remove(const Place& place) const {
    if (auto ran = run("remove", place); !ran) return ran;
    if (!read_entry(place)) return {};
    return Error{cat("`claude mcp remove` did not change ", place.file.string())};
  }
};

}  // namespace

std::optional<std::filesystem::path> find_claude() {
  const auto found = os::find_on_path("claude");
  if (found.empty()) return std::nullopt;
  const auto package = os::npm_package_behind(found.front(), "@anthropic-ai/claude-code");
  const bool behind_launcher = package && os::is_batch_file(found.front());
  return behind_launcher ? *package / "bin" / "claude.exe" : found.front();
}

Result<> change_with_claude(os::EventLoop& loop, const std::filesystem::path& claude,
                            const Change& change) {
  const ClaudeMcp mcp{loop, claude};
  const Place& place = change.old.place;
  if (!change.members) return mcp.remove(place);
  if (change.old.members.empty()) return mcp.add(place, *change.members);

  // `claude mcp` cannot replace in one step. So the entry goes in under a spare name first: that
  // proves that adding works, and keeps the arguments and environment if we are killed halfway.
  Place spare = place;
  spare.name += cat("-new-", os::random_token().substr(0, 6));
  auto done = mcp.add(spare, *change.members);
  if (done) done = mcp.remove(place);
  if (done) done = mcp.add(place, *change.members);
  if (!read_entry(place) && !mcp.add(place, change.old.members)) {
    return Error{cat(done ? "the entry has gone" : done.error().message,
                     "\nThe old registration could not be put back. The new one is kept as `",
                     spare.name, "`: rename it in ", place.file.string(), ".")};
  }
  mcp.remove(spare);
  if (!done) return Error{done.error().message + "\nThe old registration is still in place."};
  return {};
}

}  // namespace shim::install

#include <charconv>

#include "app/command.h"
#include "app/output.h"
#include "app/services.h"
#include "base/log.h"
#include "base/scrub.h"
#include "threads/catalog.h"
#include "threads/output.h"

namespace shim::app {
namespace {

Result<std::string> list_threads(threads::Catalog& catalog, const CommandLine& line,
                                 const Options& options, std::size_t limit) {
  const bool all = line.has("all");
  const auto list = catalog.list(all ? std::nullopt : std::optional(options.cwd), limit);
  if (!list) return list.error();
  return line.has("json") ? to_pretty_json(encoded(*list)) : table_of(*list, all);
}

Result<std::string> show_thread(threads::Catalog& catalog, const std::string& id, bool as_json) {
  const auto conversation = catalog.read(id);
  if (!conversation) return conversation.error();
  return as_json ? to_pretty_json(encoded(*conversation)) : page_of(*conversation);
}

Result<std::string> release_thread(threads::Catalog& catalog, const std::string& id, bool as_json) {
  const auto released =
      catalog.release(id, [] { log("waiting for the thread's turn or job to end"); });
  if (!released) return released.error();
  if (as_json) {
    json::value out;
    ObjectWriter(out)
        .put("thread_id", id)
        .put("was_held", released->was_held)
        .put("stopped", released->stopped);
    return to_pretty_json(out);
  }
  auto text = released->was_held ? cat("Released ", id, ".\n") : cat("No server holds ", id, ".\n");
  for (const auto& work : released->stopped)
    text += cat("This stopped: ", quote_line(work, 200), "\n");
  return text;
}

int run_threads(const CommandLine& line, const Options& options) {
  const std::string action = line.operands.empty() ? "list" : lower(line.operands.front());
  if (action != "list" && action != "show" && action != "release") {
    return wrong_usage(
        cat("`threads` takes `list`, `show` or `release`, not `", quote_line(action, 80), "`"));
  }
  if ((action == "list") == (line.operands.size() == 2)) {
    return wrong_usage(
        cat("`threads ", action, action == "list" ? "` takes no" : "` needs a", " thread id"));
  }
  std::size_t limit = 0;
  const auto digits = line.last("limit").value_or("50");
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, limit).ptr != end || limit == 0) {
    return wrong_usage("--limit takes a whole number above 0");
  }

  os::EventLoop loop;
  auto runner = runner_options(loop, options);
  threads::Catalog catalog(loop, std::move(runner.codex), runner.defaults.home);
  const auto output = [&]() -> Result<std::string> {
    if (action == "list") return list_threads(catalog, line, options, limit);
    const auto id = catalog.find(line.operands.back());
    if (!id) return id.error();
    return (action == "show" ? show_thread : release_thread)(catalog, *id, line.has("json"));
  }();
  return output ? print(*output) : fail(output.error().message);
}

}  // namespace

Command threads_command() {
  const Flags own{{"all", "", "", "List the threads of every directory"},
                  {"cd", "C", "DIR", "List the threads of this directory"},
                  {"limit", "", "N", "List at most this many threads. Default: 50"},
                  {"json", "", "", "Print JSON"},
                  isolated_home_flag()};
  return {.name = "threads",
          .usage = "[list | show ID | release ID] [FLAGS]",
          .about = "List this directory's threads, show one, or have its server let go of it",
          .flags = own + codex_flags(),
          .most_operands = 2,
          .run = run_threads};
}

}  // namespace shim::app

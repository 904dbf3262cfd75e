#include "app/command.h"
#include "base/text.h"
#include "codex/config/installation.h"
#include "diagnostics/drift/check_schema.h"
#include "os/files.h"
#include "os/stdio_transport.h"
#include "os/system.h"

namespace shim::app {
namespace {

Result<schema::Report> check_installed(os::EventLoop& loop, const Options& options,
                                       const std::function<bool()>& abandoned = {}) {
  const auto found = codex::locate_codex(options.codex_bin);
  if (!found) return found.error();
  return diagnostics::check_codex_schema(loop, found->command, abandoned);
}

int run_schema_check(const CommandLine& line, const Options& options) {
  os::EventLoop loop;
  const auto folder = line.last("schema-dir");
  return diagnostics::print_schema_check(
      folder ? diagnostics::check_schema_folder(os::resolve_path(trim(*folder)))
             : check_installed(loop, options),
      {.json = line.has("json"), .strict = line.has("strict")});
}

/// The drift monitor's check. It gives up when its input closes, which means that the server has
/// ended.
int check_for_server(const CommandLine& /*line*/, const Options& options) {
  os::lower_priority();
  os::EventLoop loop;
  os::StdioTransport stdio(loop);
  bool abandoned = false;
  stdio.start({.on_input = [](std::string_view) {},
               .on_input_end = [&] { abandoned = true; },
               .on_output_closed = [] {}});
  return diagnostics::print_schema_check(check_installed(loop, options, [&] { return abandoned; }),
                                         {.json = true});
}

}  // namespace

Command check_schema_command() {
  const Flags own = {
      {"schema-dir", "", "DIR",
       "Read the output of `codex app-server generate-json-schema --experimental` from here"},
      {"json", "", "", "Print the report as JSON"},
      {"strict", "", "", "Exit 1 for findings to review too"},
  };
  return {.name = "check-schema",
          .usage = "[--schema-dir DIR] [--json] [--strict]",
          .about = "Check that Codex's protocol has not changed in a way that breaks us",
          .flags = own + codex_flags(),
          .run = run_schema_check};
}

Command background_check_command() {
  return {.name = "check-schema-for-server", .flags = codex_flags(), .run = check_for_server};
}

}  // namespace shim::app

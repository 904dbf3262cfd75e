#include <algorithm>
#include <iterator>

#include "app/command.h"
#include "app/diagnosis_printer.h"
#include "app/entry_arguments.h"
#include "diagnostics/doctor/doctor.h"
#include "install/registration_check.h"

namespace shim::app {
namespace {

int doctor(const CommandLine& line, const Options& options) {
  os::EventLoop loop;
  const diagnostics::DoctorOptions asked{.codex_bin = options.codex_bin,
                                         .isolated_home = options.isolated_home,
                                         .defaults = options.settings,
                                         .ceiling = options.ceiling,
                                         .app_server_flags = options.app_server_flags,
                                         .directory = options.cwd};
  auto report = diagnostics::run_doctor(loop, asked);
  install::CodexVersions versions(loop, options.codex_bin);
  std::ranges::move(install::check_registrations(options.cwd, read_entry_arguments, versions),
                    std::back_inserter(report));
  const DiagnosisPrinter printer(line);
  for (const auto& diagnosis : report) printer.show(diagnosis);
  return printer.finish(report);
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .usage = "[--json] [FLAGS]",
          .about = "Report what a server with these flags would use, and how to mend any problem",
          .flags = DiagnosisPrinter::flags() + serve_command().flags,
          .run = doctor};
}

}  // namespace shim::app

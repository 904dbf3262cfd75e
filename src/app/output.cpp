#include "app/output.h"

#include "base/log.h"
#include "base/version.h"
#include "os/streams.h"
#include "os/system.h"

namespace shim::app {

int print(std::string_view text) { return os::write_stream(os::Stream::kOutput, text) ? 0 : 1; }

int fail(std::string_view problem) {
  log(problem);
  return 1;
}

int wrong_usage(std::string_view problem) {
  log(problem, "\nSee `", kProgramName, " --help`.");
  return kWrongUsage;
}

bool prints_in_colour() { return os::is_terminal(os::Stream::kOutput) && !os::env("NO_COLOR"); }

}  // namespace shim::app

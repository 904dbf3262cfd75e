#include "app/command.h"
#include "codex/sweeper.h"

namespace shim::app {

Command sweep_command() {
  return {.name = "sweep-after-server",
          .run = [](const CommandLine& /*line*/, const Options& /*options*/) {
            codex::sweep_at_end_of_input();
            return 0;
          }};
}

}  // namespace shim::app

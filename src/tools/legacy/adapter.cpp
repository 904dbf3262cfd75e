#include "tools/legacy/adapter.h"

#include "tools/common/codex_kinds.h"
#include "tools/common/turn_call.h"
#include "tools/legacy/legacy_result.h"

namespace shim::tools::legacy {

void Adapter::run(const mcp::CallPtr& call, codex::TurnRequest request,
                  std::vector<std::string> warnings) const {
  codex::TurnObserver observer;
  observer.on_outcome = [call, warnings = std::move(warnings),
                         &home = runner.defaults().home](codex::Outcome outcome) {
    outcome.warnings.insert(outcome.warnings.begin(), warnings.begin(), warnings.end());
    call->finish(result_of(std::move(outcome), home));
  };
  run_for_call(runner, call, std::move(request), std::move(observer));
}

mcp::Kind<Duration> timeout_kind() {
  constexpr double kAYear = 365 * 24 * 60 * 60;
  return seconds(0.001, kAYear);
}

}  // namespace shim::tools::legacy

#include "diagnostics/smoke/smoke.h"

#include "diagnostics/smoke/context.h"

namespace shim::diagnostics {
namespace {

Result<std::string> use_scripted_model(SmokeContext& context) {
  if (const auto ready = context.go_offline(); !ready) return ready.error();
  return "the model is scripted and the home temporary; Codex is real";
}

Diagnosis run_step(const SmokeStep& step, SmokeContext& context, bool possible) {
  std::string name(step.name);
  if (!possible) return Diagnosis::skipped(std::move(name), "an earlier step failed");
  auto found = step.run(context);
  return found ? Diagnosis::ok(std::move(name), std::move(*found))
               : Diagnosis::failed(std::move(name), found.error().message);
}

}  // namespace

Diagnoses run_smoke(os::EventLoop& loop, const SmokeOptions& options,
                    const std::function<void(const Diagnosis&)>& on_step) {
  SmokeContext context(loop, options.server);
  Diagnoses steps;
  const auto take = [&](const SmokeStep& step, bool possible) {
    on_step(steps.emplace_back(run_step(step, context, possible)));
  };
  if (options.offline) take({"offline", use_scripted_model}, true);
  for (const auto& step : conversation_steps()) take(step, none_failed(steps));
  if (options.offline) {
    const bool conversed = none_failed(steps);
    for (const auto& step : behaviour_steps()) take(step, conversed);
  }
  return steps;
}

}  // namespace shim::diagnostics

#include <algorithm>

#include "base/scrub.h"
#include "os/files.h"
#include "tools/common/codex_kinds.h"
#include "tools/common/shown_config.h"
#include "tools/jobs/toolset.h"

namespace shim::tools::jobs {
namespace {

struct ConfigArguments {
  std::filesystem::path cwd;
};

json::array listed_models(const codex::Models& models) {
  json::array listed;
  for (const auto& model : models) {
    if (model.hidden) continue;
    std::vector<std::string> efforts;
    for (const auto& level : model.supported_reasoning_efforts) {
      efforts.push_back(level.reasoning_effort);
    }
    ObjectWriter(listed.emplace_back(nullptr))
        .put("model", model.model)
        .put("default_effort", model.default_reasoning_effort)
        .put("efforts", efforts);
  }
  return listed;
}

json::value config_report(const json::value& config, const codex::Models& models,
                          const std::string& version) {
  const auto typed = decode_as<protocol::Config>(config);
  auto model = typed ? typed->model : std::nullopt;
  auto effort = typed ? typed->model_reasoning_effort : std::nullopt;
  const auto usual = std::ranges::find_if(models, &protocol::Model::is_default);
  if (!model && usual != models.end()) model = usual->model;
  const auto* known = codex::find_model(models, model.value_or(""));
  if (!effort && known != nullptr) effort = known->default_reasoning_effort;

  json::value report;
  ObjectWriter(report)
      .put("model", encoded(model))
      .put("default_effort", encoded(effort))
      .put("version", version)
      .put("models", json::value(listed_models(models)))
      .put("config", json::value(shown_config(config.get_object())));
  return report;
}

void fail_with(const mcp::CallPtr& call, const codex::Failure& failure) {
  // The message may quote a broken config.toml, whose secrets must be masked.
  refuse(call, {failure.code, quote(failure.message)});
}

void report_config(const ToolsetPtr& toolset, const ConfigArguments& args,
                   const mcp::CallPtr& call) {
  const auto& cwd = args.cwd.empty() ? toolset->runner.defaults().cwd : args.cwd;
  if (!os::is_folder(cwd)) {
    return fail_with(call, {codex::ErrorCode::kBadArguments,
                            cat("The argument `cwd`, ", cwd.string(), ", is not a directory.")});
  }
  if (const auto fresh = toolset->runner.refresh_defaults(); !fresh)
    return fail_with(call, fresh.error());
  codex::Connection& connection = toolset->runner.connection();
  const codex::ThreadDefaults& defaults = toolset->runner.defaults();
  connection.read_config(cwd, [&connection, &defaults, cwd, call](const auto& read) {
    if (!read) return fail_with(call, read.error());
    // A config that Codex refuses may still be valid with the launch flags laid over it.
    if (read->refusal && defaults.settings.config.empty()) return fail_with(call, *read->refusal);
    auto config = read->for_thread(defaults, cwd);
    if (!config) return fail_with(call, config.error());
    connection.models().load(
        [&connection, call, table = json::value(std::move(*config))](const auto& models) {
          if (!models) return fail_with(call, models.error());
          call->finish(mcp::ToolResult::of(config_report(table, *models, connection.version())));
        });
  });
}

}  // namespace

mcp::Tool config_tool(const ToolsetPtr& toolset) {
  mcp::Arguments<ConfigArguments> arguments;
  arguments.optional("cwd", &ConfigArguments::cwd, path_from(toolset->runner.defaults().cwd),
                     "The directory whose project config counts. Default: this server's.");
  return mcp::with_arguments(
      {.name = "codex_config",
       .title = "Codex's configuration",
       .description =
           "Gives the model and effort that a job gets by default, Codex's version, "
           "the available models with their efforts, and the settings that cannot be secret.",
       .read_only = true,
       .effects = {.open_world = false}},
      arguments, std::bind_front(report_config, toolset));
}

}  // namespace shim::tools::jobs

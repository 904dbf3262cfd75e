#include "codex/call/admission.h"

#include <fstream>

#include "base/text.h"
#include "base/utf8.h"
#include "codex/config/config_table.h"
#include "os/files.h"

namespace shim::codex {
namespace {

std::string_view text_of(const TurnRequest& request) {
  if (const auto* prompt = std::get_if<Prompt>(&request.work)) return prompt->text;
  const auto* goal = std::get_if<Goal>(&request.work);
  return goal == nullptr ? std::string_view() : goal->briefing;
}

/// Codex would run the turn without an image that it cannot decode, and tell only the model.
OrFailure<> check_image(const std::filesystem::path& image) {
  std::string start(12, '\0');
  std::ifstream(image, std::ios::binary)
      .read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start.starts_with("\x89PNG") || start.starts_with("\xFF\xD8\xFF") ||
      start.starts_with("GIF8") || (start.starts_with("RIFF") && start.ends_with("WEBP"))) {
    return {};
  }
  return Failure{ErrorCode::kBadArguments,
                 cat("The image ", utf8::excerpt(image.string(), 1000),
                     " cannot be read as PNG, JPEG, GIF or WebP. Convert it to one of those.")};
}

}  // namespace

OrFailure<> check_directory(const std::filesystem::path& cwd) {
  const auto refuse = [&](std::string_view why) {
    return Failure{ErrorCode::kBadArguments,
                   cat("The working directory (`cwd`) ", utf8::excerpt(cwd.string(), 1000), why)};
  };
  // Repairing the name for JSON would make it the name of another directory.
  if (!utf8::is_valid(cwd.string())) return refuse(" has a name that is not UTF-8.");
  if (os::is_folder(cwd)) return {};
  return refuse(os::path_exists(cwd) ? " is not a directory."
                                     : " is not a directory: it does not exist.");
}

OrFailure<> admit(TurnRequest& request, const ThreadDefaults& defaults) {
  if (const auto length = utf8::length(text_of(request)); length > kMostPromptCharacters) {
    return Failure{ErrorCode::kBadArguments,
                   cat("The prompt is too long: it has ", length, " characters, and Codex takes ",
                       kMostPromptCharacters, ". Put the text in a file, and name that.")};
  }
  if (const auto* prompt = std::get_if<Prompt>(&request.work)) {
    for (const auto& image : prompt->images) {
      if (const auto fit = check_image(image); !fit) return fit.error();
    }
  }
  auto* fresh = std::get_if<NewThread>(&request.thread);
  if (fresh == nullptr) {
    const auto& given = std::get<OldThread>(request.thread).if_unrecorded;
    if (!given) return {};
    const auto& cwd = given->cwd.empty() ? defaults.cwd : given->cwd;
    if (const auto fit = check_directory(cwd); !fit) return fit.error();
    return defaults.ceiling ? defaults.ceiling->check(given->settings, cwd) : OrFailure<>();
  }

  Settings& settings = fresh->settings;
  if (request.model) settings.model = std::exchange(request.model, std::nullopt);
  if (request.effort)
    settings.config[kEffortSetting] = *std::exchange(request.effort, std::nullopt);
  if (fresh->cwd.empty()) fresh->cwd = defaults.cwd;
  if (const auto fit = check_directory(fresh->cwd); !fit) return fit.error();
  auto allowed = defaults.ceiling ? defaults.ceiling->check(settings, fresh->cwd) : OrFailure<>();
  merge_into(settings.config, fresh->derived_config);
  settings = settings.over(defaults.settings);
  return allowed;
}

}  // namespace shim::codex

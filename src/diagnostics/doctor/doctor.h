#pragma once

#include "codex/config/ceiling.h"
#include "codex/config/installation.h"
#include "codex/config/isolated_home.h"
#include "codex/config/settings.h"
#include "diagnostics/report/diagnosis.h"

namespace shim::diagnostics {

struct DoctorOptions {
  std::optional<std::string> codex_bin;
  std::optional<codex::IsolatedHome> isolated_home;
  /// What the launch flags set.
  codex::Settings defaults;
  std::optional<codex::Ceiling> ceiling;
  std::vector<std::string> app_server_flags;
  /// The directory whose project settings count.
  std::filesystem::path directory;
};

/// Looks at the set-up. It changes no setting, but Codex may renew a ChatGPT login.
Diagnoses run_doctor(os::EventLoop& loop, const DoctorOptions& options);

/// Asks Codex for its version, and leaves no trace in `home`.
Result<std::string> codex_version(os::EventLoop& loop, const codex::Installation& codex,
                                  const std::filesystem::path& home);

}  // namespace shim::diagnostics

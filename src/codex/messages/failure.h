#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "codex/protocol.h"
#include "rpc/reply.h"

namespace shim::codex {

enum class ErrorCode {
  kBadArguments,
  kCodexMissing,
  kNotLoggedIn,
  kUsageLimit,
  kModelError,
  kContextFull,
  kInterrupted,
  kTimeout,
  kCodexExited,
  kThreadNotFound,
  kThreadBusy,
  kProtocolDrift,
  kPolicy,
};

/// The code as results spell it, such as "bad_arguments".
std::string_view name_of(ErrorCode code);

/// Why a call failed. The message gives the cause, and the remedy where there is one.
struct Failure {
  ErrorCode code = ErrorCode::kModelError;
  std::string message;
};

template <class T = std::monostate>
using OrFailure = Result<T, Failure>;

/// app-server gives nearly every error one code, so this goes by the text.
Failure failure_of(const rpc::Fault& fault);

Failure failure_of(const protocol::TurnError& error);

/// Codex did not do what its schema promised: `what` says how.
Failure drift(std::string_view what);

/// The failure for an unknown thread. Its text is the removed server's, which callers match.
Failure thread_not_found(std::string_view thread_id);

/// Says how to set up the sandbox for the Codex whose home is `home`.
Failure no_windows_sandbox(const std::filesystem::path& home);

}  // namespace shim::codex

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace shim::opencode {

enum class ErrorCode {
  kBadArguments,
  kOpenCodeMissing,
  kOpenCodeConfig,
  kOpenCodeExited,
  kOpenCodeError,
  kProtocolDrift,
  kModelError,
  kTaskNotFound,
  kSessionNotFound,
  kPermissionNotFound,
  kSessionBusy,
  kStorageError,
  kTimeout,
  kCancelled,
};

/// The code as results and records spell it, such as "bad_arguments".
std::string_view name_of(ErrorCode code);
std::optional<ErrorCode> error_code_named(std::string_view name);

/// Why a call failed. The message gives the cause, and the remedy where there is one.
struct Failure {
  ErrorCode code;
  std::string message;
  /// The HTTP status with which OpenCode refused a request; otherwise 0.
  unsigned http_status = 0;
};

template <class T = std::monostate>
using OrFailure = Result<T, Failure>;

/// Gives a code to the error of a lower layer.
template <class T>
OrFailure<T> with_code(ErrorCode code, Result<T> result) {
  if (!result) return Failure{code, result.error().message};
  return std::move(*result);
}

}  // namespace shim::opencode

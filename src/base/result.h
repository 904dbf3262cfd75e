#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <variant>

namespace shim {

/// An expected failure, worded for the person who will read it.
struct Error {
  std::string message;
};

/// A value or the reason for its absence: the part of C++23's std::expected that we use.
/// `Result<>` carries no value, and `{}` is its success.
template <class T = std::monostate, class E = Error>
class Result {
public:
  Result() = default;
  Result(E error) : state_(std::in_place_index<1>, std::move(error)) {}

  template <class U = T>
  requires(!std::same_as<std::remove_cvref_t<U>, E> &&
           !std::same_as<std::remove_cvref_t<U>, Result> && std::is_convertible_v<U, T>)
      Result(U&& value)
      : state_(std::in_place_index<0>, std::forward<U>(value)) {}

  bool has_value() const { return state_.index() == 0; }
  bool has_error() const { return !has_value(); }
  explicit operator bool() const { return has_value(); }

  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  const E& error() const { return std::get<1>(state_); }

private:
  std::variant<T, E> state_;
};

}  // namespace shim

#pragma once

#include <optional>

#include "opencode/api/field.h"
#include "opencode/api/http_client.h"

namespace shim::opencode {

/// Sends JSON requests to one OpenCode server. Each `read` parameter is a function that turns the
/// answer, as a Field, into a T.
class Api {
public:
  Api(os::EventLoop& loop, Endpoint endpoint) : loop_(&loop), endpoint_(std::move(endpoint)) {}

  os::EventLoop& loop() const { return *loop_; }
  const Endpoint& endpoint() const { return endpoint_; }

  template <class T, class Read>
  void fetch(HttpRequest request, Read read, const Done<T>& done) const {
    call(std::move(request), false, then(done, [read, done](const auto& body) {
           done(read_body<T>(body.value_or(nullptr), read));
         }));
  }

  template <class T, class Read>
  void get(std::string target, Read read, const Done<T>& done) const {
    fetch({"GET", std::move(target)}, read, done);
  }

  /// Reads each element of the answer, or of its member `key` if that is not empty.
  template <class T, class Read>
  void list(std::string target, std::string_view key, Read read,
            const Done<std::vector<T>>& done) const {
    const auto read_all = [key, read](const Field& body) {
      return (key.empty() ? body : body[key].needed()).each(read);
    };
    get(std::move(target), read_all, done);
  }

  /// Like `get`, but gives none if OpenCode answers "not found".
  template <class T, class Read>
  void find(std::string target, Read read, const Done<std::optional<T>>& done) const {
    call({"GET", std::move(target)}, true, then(done, [read, done](const auto& body) {
           if (!body) return done(std::optional<T>());
           done(read_body<std::optional<T>>(*body, read));
         }));
  }

  void send(HttpRequest request, const Done<>& done) const;

  /// Sends the requests in order. Each ends or deletes something, so "not found" counts as success.
  void send_each(const std::vector<HttpRequest>& requests, const Done<>& done) const;

  /// Returns a callback that passes the requests that it is given to `send_each`.
  Done<std::vector<HttpRequest>> sending_each(const Done<>& done) const;

private:
  using Body = std::optional<json::value>;

  template <class T, class Read>
  static OrFailure<T> read_body(const json::value& body, const Read& read) {
    std::string missing;
    T value = read(Field(body, missing));
    if (!missing.empty()) return missing_key(missing);
    return value;
  }

  static Failure missing_key(std::string_view key);

  void call(HttpRequest request, bool may_be_absent, Done<Body> done) const;

  os::EventLoop* loop_;
  Endpoint endpoint_;
};

/// What an error object of OpenCode says, fit to be shown; empty if there is none.
std::string error_text(const Field& error);

}  // namespace shim::opencode

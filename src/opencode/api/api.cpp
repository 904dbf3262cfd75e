#include "opencode/api/api.h"

#include "base/scrub.h"
#include "base/text.h"

namespace shim::opencode {
namespace {

constexpr unsigned kNotFound = 404;
constexpr std::size_t kLongestError = 2000;

OrFailure<std::optional<json::value>> body_of(const HttpResponse& response) {
  // An unknown route answers with the web interface, and status 200.
  const bool is_json = contains(response.content_type, "json");
  auto body = is_json && !response.body.empty() ? parse_json(response.body) : json::value();
  if (!body)
    return Failure{ErrorCode::kProtocolDrift, cat("its answer is no JSON: ", body.error().message)};
  if (response.status / 100 != 2) {
    std::string ignored;
    return Failure{ErrorCode::kOpenCodeError,
                   cat("HTTP ", response.status, " ", error_text(Field(*body, ignored))),
                   response.status};
  }
  if (!is_json && !response.body.empty())
    return Failure{ErrorCode::kProtocolDrift, "this release has no such route"};
  return std::optional<json::value>(std::in_place, std::move(*body));
}

}  // namespace

std::string error_text(const Field& error) {
  if (!error.present()) return "";
  const std::string kind = error["name"].text() + error["_tag"].text() + error["type"].text();
  const Field details = error["data"].present() ? error["data"] : error;
  // The message of a config error quotes the file, keys and all.
  const std::string said = details[kind.starts_with("Config") ? "path" : "message"].text();
  const std::string text = cat(kind, kind.empty() || said.empty() ? "" : ": ", said);
  return text.empty() ? "no reason given" : quote(text, kLongestError);
}

Failure Api::missing_key(std::string_view key) {
  return {ErrorCode::kProtocolDrift,
          cat("OpenCode's answer has no usable `", key, "`: this release is not supported")};
}

void Api::call(HttpRequest request, bool may_be_absent, Done<Body> done) const {
  auto finish = [route = cat(request.method, " ", request.target), may_be_absent,
                 done = std::move(done)](const OrFailure<HttpResponse>& response) {
    if (response && may_be_absent && response->status == kNotFound) return done(Body());
    auto body = response ? body_of(*response) : response.error();
    if (body) return done(std::move(body));
    done(Failure{body.error().code,
                 cat("OpenCode failed on ", route, ": ", trim(body.error().message)),
                 body.error().http_status});
  };
  exchange(*loop_, endpoint_, std::move(request), std::move(finish));
}

void Api::send(HttpRequest request, const Done<>& done) const {
  call(std::move(request), false, then(done, [done] { done({}); }));
}

void Api::send_each(const std::vector<HttpRequest>& requests, const Done<>& done) const {
  std::vector<Step> steps;
  steps.reserve(requests.size());
  for (const HttpRequest& request : requests) {
    steps.emplace_back([api = *this, request](const Done<>& next) {
      api.call(request, true, then(next, [next] { next({}); }));
    });
  }
  in_sequence(std::move(steps), done);
}

Done<std::vector<HttpRequest>> Api::sending_each(const Done<>& done) const {
  return then(done, [api = *this, done](const std::vector<HttpRequest>& requests) {
    api.send_each(requests, done);
  });
}

}  // namespace shim::opencode

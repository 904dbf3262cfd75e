#include "base/codec.h"

#include "base/text.h"

namespace shim {

std::string Path::text() const {
  if (parent_ == nullptr) return {};
  const std::string above = parent_->text();
  if (key_.data() == nullptr) return cat(above, "[", index_, "]");
  return cat(above, above.empty() ? "" : ".", key_);
}

bool Path::fail(std::string_view problem) const {
  failure_->message = cat(parent_ == nullptr ? "the value" : cat("`", text(), "`"), " ", problem);
  return false;
}

bool Path::expected(std::string_view what, const json::value& found) const {
  return fail(cat("must be ", what, ", not ", kind_name(found)));
}

bool decode(const json::value& value, bool& out, const Path& path) {
  if (!value.is_bool()) return path.expected("a boolean", value);
  out = value.get_bool();
  return true;
}

bool decode(const json::value& value, std::int64_t& out, const Path& path) {
  boost::system::error_code failure;
  out = value.to_number<std::int64_t>(failure);
  return !failure || path.expected("an integer", value);
}

bool decode(const json::value& value, double& out, const Path& path) {
  if (!value.is_number()) return path.expected("a number", value);
  out = value.to_number<double>();
  return true;
}

bool decode(const json::value& value, std::string& out, const Path& path) {
  if (!value.is_string()) return path.expected("a string", value);
  out = std::string_view(value.get_string());
  return true;
}

bool decode(const json::value& value, json::object& out, const Path& path) {
  if (!value.is_object()) return path.expected("an object", value);
  out = value.get_object();
  return true;
}

bool decode(const json::value& value, json::value& out, const Path& /*path*/) {
  out = value;
  return true;
}

}  // namespace shim

#include "rpc/outline.h"

namespace shim::rpc {

void Outline::feed(std::string_view bytes) {
  constexpr std::size_t kLongestMember = 512;
  for (const char byte : bytes) {
    if (in_string_) {
      in_string_ = escaped_ || byte != '"';
      escaped_ = !escaped_ && byte == '\\';
    } else if (byte == '"') {
      in_string_ = true;
    } else if (byte == '{' || byte == '[') {
      ++values_;
      if (depth_++ == 0) continue;
    } else if (byte == ',' || byte == '}' || byte == ']') {
      const bool top = depth_ == 1;
      if (byte == ',') {
        ++values_;
      } else if (depth_ > 0) {
        --depth_;
      }
      if (top) {
        end_member();
        continue;
      }
    } else if (byte == ' ' || byte == '\t' || byte == '\r') {
      continue;
    }
    if (member_.size() < kLongestMember) member_ += byte;
  }
}

void Outline::end_member() {
  constexpr std::string_view kId = R"("id":)";
  if (member_.starts_with(kId)) id_ = member_.substr(kId.size());
  if (member_.starts_with(R"("method":)")) has_method_ = true;
  member_.clear();
}

json::value Outline::id() const {
  auto id = parse_json(id_);
  return id && (id->is_string() || id->is_number()) ? *id : json::value();
}

}  // namespace shim::rpc

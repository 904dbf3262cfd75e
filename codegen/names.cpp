#include "names.h"

#include <cctype>

#include "base/text.h"

namespace shim::codegen {
namespace {

using schema::Type;

std::vector<std::string> words_of(std::string_view wire_name) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  for (const unsigned char letter : wire_name) {
    if (std::isalnum(letter) != 0) {
      const bool hump = std::isupper(letter) != 0 && std::isupper(before) == 0;
      if (hump || std::isalnum(before) == 0) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

}  // namespace

std::string pascal_case(std::string_view wire_name) {
  auto words = words_of(wire_name);
  for (auto& word : words) word.front() = static_cast<char>(std::toupper(word.front()));
  return join(words, "");
}

std::string member_name(std::string_view wire_name) {
  static const schema::Words kKeywords = {
      "class",   "default", "delete",   "explicit", "namespace", "new",   "operator",
      "private", "public",  "requires", "template", "stderr",    "stdin", "stdout"};
  const std::string name = join(words_of(wire_name), "_");
  return kKeywords.contains(name) ? name + "_" : name;
}

std::string constant_name(std::string_view wire_name) { return "k" + pascal_case(wire_name); }

std::string type_name(const Type& type) {
  switch (type.kind) {
    case Type::kBoolean:
      return "bool";
    case Type::kInteger:
      return "std::int64_t";
    case Type::kNumber:
      return "double";
    case Type::kString:
      return "std::string";
    case Type::kRaw:
      return "json::value";
    case Type::kArray:
      return cat("std::vector<", type_name(type.element.front()), ">");
    case Type::kMap:
      return cat("std::map<std::string, ", type_name(type.element.front()), ">");
    default:
      const auto dot = type.name.find('.');
      if (dot == std::string::npos) return type.name;
      return cat(type.name.substr(0, dot), "::", pascal_case(type.name.substr(dot + 1)));
  }
}

std::string literal(std::string_view text) { return to_json(json::value(text)); }

}  // namespace shim::codegen

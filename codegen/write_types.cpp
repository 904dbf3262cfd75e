#include "names.h"
#include "writers.h"

namespace shim::codegen {
namespace {

using schema::Member;
using schema::Type;

std::string unqualified(const Type& type) {
  const std::string name = type_name(type);
  return name.substr(name.rfind(':') + 1);
}

void write_equality(const Type& type, Code& code) {
  code.line("bool operator==(const ", unqualified(type), "&) const = default;");
}

void write_enum(const Type& type, Code& code) {
  const std::string name = unqualified(type);
  std::vector<std::string> constants;
  std::vector<std::string> texts;
  for (const auto& value : type.values) {
    constants.push_back(constant_name(value.name));
    texts.push_back(literal(value.name));
  }
  constants.emplace_back("kUnknown");
  code.open("struct ", name);
  code.list("enum Value {", constants, ", ", "};");
  code.list(cat("static constexpr std::array<std::string_view, ", texts.size(), "> kTexts = {"),
            texts, ", ", "};");
  code.line();
  code.line(name, "(Value known = kUnknown) : value(known) {}");
  code.line("static ", name, " parse(std::string_view text);");
  code.line("std::string_view text() const;");
  write_equality(type, code);
  code.line("bool operator==(Value other) const { return value == other; }");
  code.line();
  code.line("Value value;");
  code.line("std::string unknown_text;");
  code.close(";");
}

std::string_view initialiser(const Type& type) {
  if (type.kind == Type::kBoolean) return " = false";
  return type.kind == Type::kInteger || type.kind == Type::kNumber ? " = 0" : "";
}

void write_field(const Member& field, Code& code) {
  const std::string name = member_name(field.entry.name);
  const std::string_view note = field.entry.newer ? "  // Newer releases only." : "";
  if (field.optional) {
    code.line("std::optional<", type_name(field.type), "> ", name, ";", note);
  } else {
    code.line(type_name(field.type), " ", name, initialiser(field.type), ";");
  }
}

void write_record(const Type& type, bool comparable, Code& code);

/// Writes the arms of a union, and returns the alternatives of its variant.
std::vector<std::string> write_arms(const Type& type, bool comparable, Code& code) {
  std::vector<std::string> arms = {"Unknown"};
  if (const auto kind = kind_enum(type)) {
    write_enum(*kind, code);
    arms.push_back(unqualified(*kind));
  }
  for (const auto& variant : type.variants) {
    write_record(variant.type, comparable, code);
    arms.push_back(unqualified(variant.type));
    if (arms.back() == arms.front()) arms.front() = "protocol::Unknown";
  }
  return arms;
}

void write_record(const Type& type, bool comparable, Code& code) {
  code.open("struct ", unqualified(type));
  const auto arms = write_arms(type, comparable, code);
  for (const auto& field : type.fields) write_field(field, code);
  if (type.kind == Type::kUnion) code.list("std::variant<", arms, ", ", "> value;");
  code.line();
  if (comparable) write_equality(type, code);
  code.close(";");
}

}  // namespace

void write_type(const Declaration& declaration, Code& code) {
  if (declaration.type->kind == Type::kEnum) return write_enum(*declaration.type, code);
  // What travels both ways can be compared with what came back.
  write_record(*declaration.type, declaration.decoded && declaration.encoded, code);
}

}  // namespace shim::codegen

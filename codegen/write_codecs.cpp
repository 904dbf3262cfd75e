#include "names.h"
#include "writers.h"

namespace shim::codegen {
namespace {

using schema::Member;
using schema::Type;
using Terms = std::vector<std::string>;

std::string decoder(const Type& type, std::string_view out = "out") {
  return cat("bool decode(const json::value& value, ", type_name(type), "& ", out,
             ", const Path& path)");
}

std::string encoder(const Type& type, std::string_view value = "value") {
  return cat("void encode(const ", type_name(type), "& ", value, ", json::value& out)");
}

void write_enum(const Type& type, const Declaration& use, Code& code) {
  const std::string name = type_name(type);
  code.open(name, " ", name, "::parse(std::string_view text)");
  code.line("return detail::parse_enum<", name, ">(text);");
  code.close();
  code.open("std::string_view ", name, "::text() const");
  code.line("return detail::enum_text(*this);");
  code.close();
  if (use.decoded) {
    code.open(decoder(type));
    code.line("return detail::decode_enum(value, out, path);");
    code.close();
  }
  if (use.encoded) {
    code.open(encoder(type));
    code.line("out = value.text();");
    code.close();
  }
}

/// Declares the reader, and returns the conditions that read the fields of `type`.
Terms begin_reading(const Type& type, Code& code) {
  code.line("const ObjectReader in(value, path);");
  Terms reads = {"in"};
  for (const auto& field : type.fields) {
    reads.push_back(cat(field.optional ? "in.optional(" : "in.required(", literal(field.entry.name),
                        ", out.", member_name(field.entry.name), ")"));
  }
  return reads;
}

void write_struct_decoder(const Type& type, std::string_view linkage, Code& code) {
  code.open(linkage, decoder(type, type.fields.empty() ? "/*out*/" : "out"));
  if (type.fields.empty()) {
    code.line("return static_cast<bool>(ObjectReader(value, path));");
  } else {
    code.list("return ", begin_reading(type, code), " && ", ";");
  }
  code.close();
}

/// `puts` come before the fields.
void write_struct_encoder(const Type& type, std::string_view linkage, std::string_view target,
                          Terms puts, Code& code) {
  for (const auto& field : type.fields) {
    puts.push_back(
        cat(".put(", literal(field.entry.name), ", value.", member_name(field.entry.name), ")"));
  }
  code.open(linkage, encoder(type, type.fields.empty() ? "/*value*/" : "value"));
  if (puts.empty()) {
    code.line(target, ".emplace_object();");
  } else {
    code.list(cat("ObjectWriter(", target, ")"), puts, "", ";");
  }
  code.close();
}

std::string emplace(const Type& arm) { return cat("out.value.emplace<", type_name(arm), ">()"); }

void write_union_decoder(const Type& type, Code& code) {
  for (const auto& variant : type.variants) write_struct_decoder(variant.type, "static ", code);
  code.open(decoder(type));
  if (const auto kind = kind_enum(type)) {
    code.line("if (value.is_string()) return decode(value, ", emplace(*kind), ", path);");
  }
  const bool tagged_outside = type.discriminator.empty();
  Terms reads = begin_reading(type, code);
  if (tagged_outside) {
    code.line("if (!in) return false;");
    code.line("const std::string tag = detail::outer_tag(value.get_object());");
  } else {
    code.line("std::string tag;");
    reads.push_back(cat("in.required(", literal(type.discriminator), ", tag)"));
    code.list("if (!(", reads, " && ", ")) return false;");
  }
  for (const auto& variant : type.variants) {
    const std::string arm = emplace(variant.type);
    const std::string read =
        tagged_outside ? cat("in.required(tag, ", arm, ")") : cat("decode(value, ", arm, ", path)");
    code.list("if ", {cat("(tag == ", literal(variant.entry.name), ")"), "return " + read}, " ",
              ";");
  }
  code.line("out.value = Unknown{tag, value};");
  code.line("return true;");
  code.close();
}

void write_arm_encoder(const Member& variant, std::string_view discriminator, Code& code) {
  const std::string tag = literal(variant.entry.name);
  if (discriminator.empty()) {
    write_struct_encoder(variant.type, "static ", cat("out.emplace_object()[", tag, "]"), {}, code);
  } else {
    const std::string put = cat(".put(", literal(discriminator), ", ", tag, ")");
    write_struct_encoder(variant.type, "static ", "out", {put}, code);
  }
}

void write_union_encoder(const Type& type, Code& code) {
  for (const auto& variant : type.variants) write_arm_encoder(variant, type.discriminator, code);
  code.open(encoder(type));
  code.line("std::visit([&](const auto& arm) { encode(arm, out); }, value.value);");
  code.close();
}

void declare(const Type& type, const Declaration& use, Code& code) {
  if (use.decoded) code.line(decoder(type), ";");
  if (use.encoded) code.line(encoder(type), ";");
}

}  // namespace

void write_codec_declarations(const Declaration& declaration, Code& code) {
  if (const auto kind = kind_enum(*declaration.type)) declare(*kind, declaration, code);
  declare(*declaration.type, declaration, code);
}

void write_codecs(const Declaration& declaration, Code& code) {
  const Type& type = *declaration.type;
  if (type.kind == Type::kEnum) return write_enum(type, declaration, code);
  if (type.kind == Type::kStruct) {
    if (declaration.decoded) write_struct_decoder(type, "", code);
    if (declaration.encoded) write_struct_encoder(type, "", "out", {}, code);
    return;
  }
  if (const auto kind = kind_enum(type)) write_enum(*kind, declaration, code);
  if (declaration.decoded) write_union_decoder(type, code);
  if (declaration.encoded) write_union_encoder(type, code);
}

}  // namespace shim::codegen

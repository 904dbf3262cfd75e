#include "generate.h"

#include "base/version.h"
#include "writers.h"

namespace shim::codegen {
namespace {

Code with_banner(const schema::Contract& contract) {
  Code code;
  code.line("// Generated for ", kProgramName, " ", program_version(), " from the schema of Codex ",
            contract.schema->release(), ".");
  code.line("// Do not edit: change schema/manifest/ and run tools/update-schema.");
  code.line();
  return code;
}

std::string header_text(const schema::Contract& contract, const Catalog& catalog) {
  Code code = with_banner(contract);
  code.line("#pragma once\n");
  for (const auto* name :
       {"array", "cstdint", "map", "optional", "string", "string_view", "variant", "vector"}) {
    code.line("#include <", name, ">");
  }
  code.line("\n#include \"codex/protocol_support.h\"\n\nnamespace shim::protocol {\n");
  for (const auto& declaration : catalog) write_type(declaration, code);
  for (const auto& declaration : catalog) write_codec_declarations(declaration, code);
  code.line();
  write_method_table(contract, code);
  code.line("}  // namespace shim::protocol");
  return code.text();
}

std::string source_text(const schema::Contract& contract, const Catalog& catalog) {
  Code code = with_banner(contract);
  code.line("#include \"codex/protocol.h\"\n\nnamespace shim::protocol {\n");
  for (const auto& declaration : catalog) write_codecs(declaration, code);
  write_message_decoders(contract, code);
  code.line("}  // namespace shim::protocol");
  return code.text();
}

}  // namespace

Result<Generated> generate(const schema::Contract& contract) {
  const auto catalog = make_catalog(contract);
  if (!catalog) return catalog.error();
  return Generated{header_text(contract, *catalog), source_text(contract, *catalog)};
}

}  // namespace shim::codegen

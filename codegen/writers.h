#pragma once

#include "catalog.h"
#include "code.h"

// The parts of the generated files.
namespace shim::codegen {

void write_type(const Declaration& declaration, Code& code);

void write_codec_declarations(const Declaration& declaration, Code& code);
void write_codecs(const Declaration& declaration, Code& code);

void write_method_table(const schema::Contract& contract, Code& code);
void write_message_decoders(const schema::Contract& contract, Code& code);

}  // namespace shim::codegen

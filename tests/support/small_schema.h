#pragma once

#include "schema/contract.h"
#include "support/checks.h"

namespace shim::test {

/// A schema with one method in each channel. The request `a/get` takes GetParams, and `definitions`
/// are the members that define it, GetResponse and whatever they use.
inline std::string small_schema(std::string_view definitions) {
  const auto channel = [](std::string_view name, std::string_view method, std::string_view more) {
    return cat("\"", name, R"(": {"oneOf": [{"properties": {"method": {"enum": [")", method, "\"]}",
               more, "}}]},");
  };
  return cat(
      R"({"definitions": {)",
      channel("ClientRequest", "a/get", R"(, "params": {"$ref": "#/definitions/GetParams"})"),
      channel("ClientNotification", "ready", ""), channel("ServerRequest", "ask", ""),
      channel("ServerNotification", "told", ""), definitions, "}}");
}

/// A manifest that uses `a/get`. `sections` are its other members.
inline schema::Manifest small_manifest(std::string_view sections) {
  const auto text = cat(R"({"tools": ["get"], "requests": ["a/get"], )", sections, "}");
  return must(schema::parse_manifest({{"turns", text}}));
}

}  // namespace shim::test

#include "names.h"
#include "writers.h"

namespace shim::codegen {
namespace {

using schema::Contract;
using schema::Method;

/// A channel whose messages we decode into one variant.
struct ReceivedChannel {
  const schema::Channel& channel;
  std::string_view variant;
  std::string_view function;
};

constexpr std::array<ReceivedChannel, 2> kReceivedChannels = {{
    {schema::kNotifications, "Notification", "decode_notification"},
    {schema::kServerRequests, "ServerRequest", "decode_server_request"},
}};

std::string method_name(const Method& method) { return pascal_case(method.entry.name); }

void write_signature(const ReceivedChannel& received, std::string_view tail, Code& code) {
  code.list(cat("Result<std::optional<", received.variant, ">> ", received.function, "("),
            {"std::string_view name", "const json::value& params"}, ", ", tail);
}

void write_methods(const Contract& contract, Code& code) {
  code.line("namespace method {\n");
  for (const auto& method : contract.methods) {
    code.open("struct ", method_name(method));
    code.line("static constexpr std::string_view kName = ", literal(method.entry.name), ";");
    if (method.params) code.line("using Params = ", type_name(*method.params), ";");
    if (method.response) code.line("using Response = ", type_name(*method.response), ";");
    code.close(";");
  }
  code.line("}  // namespace method\n");
}

void write_method_of(const Contract& contract, Code& code) {
  code.line("namespace detail {\n");
  for (const auto& method : contract.methods) {
    const std::string name = cat("method::", method_name(method));
    code.line(name, " method_of(const ", method.params ? type_name(*method.params) : name, "&);");
  }
  code.line("\n}  // namespace detail\n");
  code.line("/// The method that takes `Params`. A method with no params stands for itself.");
  code.line("template <class Params>");
  code.line("using MethodOf = decltype(detail::method_of(std::declval<Params>()));\n");
}

void write_variant(const Contract& contract, const ReceivedChannel& received, Code& code) {
  std::vector<std::string> types;
  for (const auto* method : methods_of(contract, received.channel)) {
    if (method->params) types.push_back(type_name(*method->params));
  }
  code.list(cat("using ", received.variant, " = std::variant<"), types, ", ", ">;\n");
  code.line("/// Empty for a method that the manifest does not list.");
  write_signature(received, ");\n", code);
}

void write_names(std::string_view constant, const schema::Names& names, Code& code) {
  std::vector<std::string> literals;
  for (const auto name : names) literals.push_back(literal(name));
  code.list(
      cat("inline constexpr std::array<std::string_view, ", names.size(), "> ", constant, " = {"),
      literals, ", ", "};\n");
}

void write_notification_names(const Contract& contract, Code& code) {
  schema::Names unused = names_of(contract.schema->messages(schema::kNotifications));
  schema::Names events;
  for (const auto* method : methods_of(contract, schema::kNotifications)) {
    unused.erase(method->entry.name);
    if (method->entry.topics == schema::Words{"events"}) events.insert(method->entry.name);
  }
  code.line("/// The notifications that we never read.");
  write_names("kUnusedNotifications", unused, code);
  code.line("/// The notifications that we read only to send events.");
  write_names("kEventNotifications", events, code);
}

}  // namespace

void write_method_table(const Contract& contract, Code& code) {
  write_methods(contract, code);
  write_method_of(contract, code);
  for (const auto& received : kReceivedChannels) write_variant(contract, received, code);
  write_notification_names(contract, code);
}

void write_message_decoders(const Contract& contract, Code& code) {
  for (const auto& received : kReceivedChannels) {
    write_signature(received, ") {", code);
    for (const auto* method : methods_of(contract, received.channel)) {
      if (!method->params) continue;
      code.line("  if (name == method::", method_name(*method), "::kName)");
      code.line("    return detail::decode_message<", received.variant, ", ",
                type_name(*method->params), ">(params);");
    }
    code.line("  return std::nullopt;\n}\n");
  }
}

}  // namespace shim::codegen

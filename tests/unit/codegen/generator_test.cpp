#include "generate.h"
#include "names.h"
#include "reduce.h"
#include "schema/embedded.h"
#include "support/real_schema.h"
#include "support/small_schema.h"

namespace shim::codegen {
namespace {

using namespace test;
using schema::Schema;

constexpr std::string_view kDefinitions = R"(
  "GetParams": {"description": "Prose.", "required": ["threadId"], "properties": {
    "threadId": {"type": "string"},
    "loud": {"type": "boolean", "default": true},
    "mood": {"$ref": "#/definitions/Mood"}}},
  "GetResponse": {"required": ["count", "fresh"], "properties": {
    "count": {"type": "integer"}, "fresh": {"type": "number"}}},
  "Mood": {"enum": ["up-beat", "upBeat", "unknown"]})";

constexpr std::string_view kFields =
    R"("fields": {"GetParams": ["threadId"], "GetResponse": ["fresh newer", "count"]})";

/// The header, or why there is none.
std::string header(std::string_view schema_text, std::string_view sections) {
  const auto schema = must(Schema::parse(schema_text));
  const auto contract = make_contract(small_manifest(sections), *schema);
  if (!contract) return contract.error().message;
  const auto generated = generate(*contract);
  return generated ? generated->header : generated.error().message;
}

std::string with_mood(std::string_view values) {
  return cat(R"("fields": {"GetParams": ["threadId", "mood"]}, "values": {"Mood": )", values, "}");
}

BOOST_AUTO_TEST_SUITE(generator)

BOOST_AUTO_TEST_CASE(wire_names_become_cpp_names) {
  BOOST_TEST(pascal_case("thread/inject_items") == "ThreadInjectItems");
  BOOST_TEST(pascal_case("item/agentMessage/delta") == "ItemAgentMessageDelta");
  BOOST_TEST(member_name("httpStatusCode") == "http_status_code");
  BOOST_TEST(member_name("_meta") == "meta");
  BOOST_TEST(member_name("namespace") == "namespace_");
  BOOST_TEST(constant_name("danger-full-access") == "kDangerFullAccess");
}

BOOST_AUTO_TEST_CASE(structs_hold_the_manifests_fields_in_order_with_the_codec_that_is_used) {
  const auto text = header(small_schema(kDefinitions), kFields);
  BOOST_TEST(has(text, "struct GetParams {\n  std::string thread_id;\n};"));
  BOOST_TEST(has(text,
                 "  std::optional<double> fresh;  // Newer releases only.\n"
                 "  std::int64_t count = 0;\n};"));
  BOOST_TEST(has(text, "void encode(const GetParams&"));
  BOOST_TEST(!has(text, "void encode(const GetResponse&"));
  BOOST_TEST(!has(text, "Mood"));
}

BOOST_AUTO_TEST_CASE(names_that_would_collide_are_refused) {
  const auto whole = small_schema(kDefinitions);
  BOOST_TEST(header(whole, with_mood(R"(["up-beat", "upBeat"])")) ==
             "two things would be named Mood::kUpBeat");
  BOOST_TEST(header(whole, with_mood(R"(["unknown"])")) ==
             "two things would be named Mood::kUnknown");
}

BOOST_AUTO_TEST_CASE(the_reduced_schema_keeps_structure_and_nothing_else) {
  const auto reduced = must(reduce(small_manifest(kFields), small_schema(kDefinitions), "1.2.3"));
  BOOST_TEST(!has(reduced, "Prose"));
  BOOST_TEST(!has(reduced, "Mood"));
  BOOST_TEST(has(reduced, R"("loud":{"pruned":true,"default":true})"));
  BOOST_TEST(has(header(reduced, kFields), "from the schema of Codex 1.2.3."));
  BOOST_TEST(header(reduced, with_mood("[]")) ==
             "GetParams.mood: the reduced schema leaves it out; run tools/update-schema");
}

BOOST_AUTO_TEST_CASE(the_committed_schema_is_what_update_schema_writes) {
  const std::string release(must(Schema::parse(schema::embedded_schema()))->release());
  const auto manifest = must(schema::parse_manifest(schema::embedded_manifest()));
  const bool same =
      must(reduce(manifest, real_schema(release), release)) == schema::embedded_schema();
  BOOST_TEST(same, "run tools/update-schema with Codex " << release);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::codegen

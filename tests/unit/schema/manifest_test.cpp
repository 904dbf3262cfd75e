#include "support/small_schema.h"

namespace shim::schema {
namespace {

using namespace test;

std::string manifest_error(std::string_view text) {
  const auto manifest = parse_manifest({{"jobs", text}});
  return manifest ? "none" : manifest.error().message;
}

/// What is wrong with a manifest, where the response's one field `it` is `subschema`.
std::string problems(std::string_view subschema,
                     std::string_view sections = R"("fields": {"GetResponse": ["it"]})") {
  const auto schema = must(Schema::parse(small_schema(cat(R"(
    "GetParams": {"type": "object"}, "Word": {"enum": ["a"]},
    "Tree": {"properties": {"twig": {"$ref": "#/definitions/Tree"}}},
    "GetResponse": {"properties": {"it": )",
                                                          subschema, "}}"))));
  const auto contract = make_contract(small_manifest(sections), *schema);
  return contract ? "none" : contract.error().message;
}

BOOST_AUTO_TEST_SUITE(manifests)

BOOST_AUTO_TEST_CASE(topics_merge_with_the_core_first) {
  const auto manifest = must(
      parse_manifest({{"jobs", R"({"tools": ["job"], "fields": {"T": [" c  raw newer", "a"]}})"},
                      {"turns", R"({"tools": ["turn"], "fields": {"T": ["b", "a"]}})"}}));
  const Entries& fields = entries_of(manifest.fields, "T");
  BOOST_REQUIRE(fields.size() == 3);
  BOOST_TEST(cat(fields[0].name, fields[1].name, fields[2].name) == "bac");
  BOOST_TEST(join(fields[1].tools, " ") == "job turn");
  BOOST_TEST(join(fields[2].topics, " ") == "jobs");
  BOOST_TEST((fields[2].raw && fields[2].newer && !fields[2].extra));
}

BOOST_AUTO_TEST_CASE(a_mistake_is_reported_with_its_file_and_place) {
  BOOST_TEST(manifest_error("{}") == "jobs.json: `tools` is missing");
  BOOST_TEST(has(manifest_error("{"), "jobs.json: "));
  BOOST_TEST(manifest_error(R"({"tools": [], "feilds": {}})") ==
             "jobs.json: `feilds` is not a section of the manifest");
  BOOST_TEST(manifest_error(R"({"tools": [], "fields": {"T": ["a rare"]}})") ==
             "jobs.json: `fields.T[0]` has the unknown mark `rare`");
  BOOST_TEST(manifest_error(R"({"tools": [], "fields": {"T": ["a", "a raw"]}})") ==
             "jobs.json: `fields.T[1]` is listed elsewhere with other marks");
}

BOOST_AUTO_TEST_CASE(a_name_that_the_schema_lacks_is_refused) {
  const auto* word = R"({"$ref": "#/definitions/Word"})";
  BOOST_TEST(problems(word) == "none");
  BOOST_TEST(problems(word, R"("fields": {"GetResponse": ["at"]})") ==
             "GetResponse: the schema has no field `at`");
  BOOST_TEST(problems(word, R"("fields": {"GetResponse": ["it"]}, "values": {"Word": ["z"]})") ==
             "Word: the schema has no value `z`");
  BOOST_TEST(problems(word, R"("variants": {"GetResponse": ["z"]})") ==
             "GetResponse: the schema has no variant `z`");
  BOOST_TEST(problems(word, R"("notifications": ["z"])") ==
             "notifications: the schema has no method `z`");
  BOOST_TEST(problems(word, R"("branched": ["Word"])") ==
             "Word: no method in the manifest leads to this type");
  BOOST_TEST(problems(word, R"("fields": {"GetResponse": ["at extra"]})") ==
             "GetResponse.at: its type takes no undeclared fields");
}

BOOST_AUTO_TEST_CASE(a_construct_with_no_cpp_form_is_refused) {
  BOOST_TEST(problems(R"({"not": {"type": "string"}})") ==
             "GetResponse.it: this use of `not` is not supported");
  BOOST_TEST(has(problems(R"({"type": "integer", "enum": [1]})"), "`enum` is not supported"));
  BOOST_TEST(has(problems(R"({"type": "array", "items": [true]})"), "`items` is not supported"));
  BOOST_TEST(has(problems(R"({"type": ["string", "integer"]})"), "a union without tags"));
  BOOST_TEST(has(problems(R"({"properties": {"x": true}})"), "a type without a name"));
  BOOST_TEST(has(problems(R"({"$ref": "#/definitions/Tree"})",
                          R"("fields": {"GetResponse": ["it"], "Tree": ["twig"]})"),
                 "Tree.twig: a recursive type"));
  BOOST_TEST(problems(R"({"type": ["string", "integer"]})",
                      R"("fields": {"GetResponse": ["it raw"]})") == "none");
}

BOOST_AUTO_TEST_CASE(what_the_schema_requires_of_us_must_be_listed) {
  const auto schema = must(Schema::parse(small_schema(R"("GetResponse": {"type": "object"},
    "GetParams": {"properties": {"id": {"type": ["string", "null"]}}, "required": ["id"]})")));
  BOOST_TEST(make_contract(small_manifest(R"("fields": {})"), *schema).error().message ==
             "GetParams: we must send `id`");
  BOOST_TEST(has(
      make_contract(small_manifest(R"("fields": {"GetParams": ["id"]})"), *schema).error().message,
      "a required field that may be empty"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::schema

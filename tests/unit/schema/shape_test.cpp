#include "support/small_schema.h"

namespace shim::schema {
namespace {

using namespace test;

struct Shapes {
  /// The shape of `subschema`, which may refer to Word and Loop.
  Shape shape(std::string_view subschema) {
    const auto& schema = kept.emplace_back(must(Schema::parse(
        small_schema(cat(R"("Word": {"enum": ["a", "b"], "type": "string", "default": "a"},
               "Loop": {"anyOf": [{"$ref": "#/definitions/Loop"}]},
               "Holder": {"properties": {"it": )",
                         subschema, "}}")))));
    return schema->definition("Holder").field("it");
  }

  std::vector<std::unique_ptr<Schema>> kept;
};

BOOST_FIXTURE_TEST_SUITE(shapes, Shapes)

BOOST_AUTO_TEST_CASE(every_spelling_of_a_nullable_enum_looks_alike) {
  for (const auto* spelling : {
           R"({"type": ["string", "null"], "enum": ["a", "b", null]})",
           R"({"anyOf": [{"$ref": "#/definitions/Word"}, {"type": "null"}]})",
           R"({"oneOf": [{"const": "a"}, {"enum": ["b"]}, {"type": "null"}]})",
           R"({"allOf": [{"anyOf": [{"enum": ["a", "b", "c"]}, {"type": "null"}]},
                         {"anyOf": [{"enum": ["a", "b", "d"]}, {"type": "null"}]}]})",
       }) {
    BOOST_TEST_INFO_SCOPE(spelling);
    const Shape it = shape(spelling);
    BOOST_TEST(join(it.values(), " ") == "a b");
    BOOST_TEST(it.has(JsonKind::kNull));
    BOOST_TEST((it.kinds() == std::set{JsonKind::kString}));
    BOOST_TEST(!it.takes_any_string());
  }
}

BOOST_AUTO_TEST_CASE(a_field_keeps_its_own_default_and_its_definitions_name) {
  const Shape it = shape(R"({"allOf": [{"$ref": "#/definitions/Word"}], "default": "b"})");
  BOOST_TEST(it.name() == "Word");
  BOOST_TEST(it.default_text() == "\"b\"");
}

BOOST_AUTO_TEST_CASE(fields_beside_a_union_belong_to_each_variant) {
  const Shape it = shape(R"({"properties": {"id": {"type": "integer"}}, "required": ["id"],
    "oneOf": [{"properties": {"type": {"const": "x"}, "x": true}, "required": ["type", "x"]},
              {"properties": {"type": {"const": "y"}}, "required": ["type"]}]})");
  BOOST_TEST(it.find_discriminator() == "type");
  BOOST_TEST(join(it.required_names(), " ") == "id type");
  BOOST_TEST(join(it.variants("type").at("x").required_names(), " ") == "id type x");
  BOOST_TEST(join(it.fitting({"id", "type"}).field("type").values(), " ") == "y");
}

BOOST_AUTO_TEST_CASE(a_variant_may_be_tagged_from_outside) {
  const Shape it = shape(R"({"oneOf": [{"enum": ["plain"]},
    {"properties": {"boxed": {"properties": {"n": true}}}, "required": ["boxed"]}]})");
  BOOST_TEST(it.find_discriminator() == "");
  BOOST_TEST(join(it.variants("").at("boxed").field_names(), " ") == "n");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_followed_is_named) {
  BOOST_TEST(shape(R"({"$ref": "#/definitions/Loop"})").unsupported() == "$ref");
  BOOST_TEST(shape(R"({"$ref": "#/definitions/Nowhere"})").unsupported() == "$ref");
  BOOST_TEST(shape(R"({"$ref": "other.json"})").unsupported() == "$ref");
  BOOST_TEST(shape(R"({"type": "text"})").unsupported() == "type");
  BOOST_TEST(shape(R"({"type": "array", "items": [true]})").items().unsupported() == "items");
}

BOOST_AUTO_TEST_CASE(alternatives_do_not_multiply_without_bound) {
  const std::vector<std::string> parts(40, R"({"anyOf": [true, true, true, true]})");
  BOOST_TEST(shape(cat(R"({"allOf": [)", join(parts, ","), "]}")).unsupported() == "anyOf");
}

BOOST_AUTO_TEST_CASE(other_json_is_no_schema) {
  for (const auto* text : {"", "[]", "{}", R"({"definitions": 1})", R"({"definitions": {"v2": 1}})",
                           R"({"definitions": {"ClientRequest": {"oneOf": 7}}})"}) {
    BOOST_TEST(Schema::parse(text).has_error(), text);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::schema

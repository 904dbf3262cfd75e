#include "mcp/arguments.h"

#include <boost/test/unit_test.hpp>

namespace shim::mcp {
namespace {

struct Order {
  std::string note;
  std::optional<std::string> name;
  std::int64_t count = 7;
  bool rush = false;
  int size = 0;
  std::vector<std::string> tags;
  json::object extra;
  std::vector<std::string> unknown;
};

Arguments<Order> order_arguments() {
  return Arguments<Order>()
      .required("note", &Order::note, text(), "A note.")
      .optional("name", &Order::name, word(), "A name.")
      .optional("item-count", &Order::count, integer(1, 10), "How many.")
      .optional("rush", &Order::rush, flag(), "Soon.")
      .optional("size", &Order::size, one_of<int>({{"small", 1}, {"large", 2}}, {{"big", 2}}), "S.")
      .optional("tags", &Order::tags, text_list(), "Tags.")
      .optional("extra", &Order::extra, object(), "More.")
      .ignored("old");
}

Result<Order> read_order(std::string_view sent) {
  return order_arguments().read(*parse_json(sent));
}

std::string order_error(std::string_view sent) { return read_order(sent).error().message; }

BOOST_AUTO_TEST_SUITE(tool_arguments)

BOOST_AUTO_TEST_CASE(values_are_read_as_callers_write_them) {
  const auto order = read_order(R"({"note": " a ", "name": " b\r\n", "item-count": " 3 ",
      "rush": "True", "size": "BIG ", "tags": "[\"x\", \" \"]", "extra": "{\"k\": 1}", "old": 1})");
  BOOST_REQUIRE(order);
  BOOST_TEST(order->note == " a ");
  BOOST_TEST(order->name.value_or("") == "b");
  BOOST_TEST(order->count == 3);
  BOOST_TEST(order->rush);
  BOOST_TEST(order->size == 2);
  BOOST_TEST(join(order->tags, "|") == "x");
  BOOST_TEST(to_json(order->extra) == R"({"k":1})");
}

BOOST_AUTO_TEST_CASE(null_and_blank_are_absent) {
  const auto order = read_order(R"({"note": "", "name": " ", "item-count": null, "other": null})");
  BOOST_REQUIRE(order);
  BOOST_TEST(!order->name);
  BOOST_TEST(order->count == 7);
}

BOOST_AUTO_TEST_CASE(errors_name_the_argument_and_the_cause) {
  BOOST_TEST(order_error("null") == "Missing argument: the `note` field is required.");
  BOOST_TEST(order_error("[]") == "The arguments must be a JSON object, not an array.");
  BOOST_TEST(order_error(R"({"note": 1})") ==
             "The argument `note` must be a string, not a number.");
  BOOST_TEST(order_error(R"({"item_count": 1})") ==
             "Unknown argument `item_count`. Did you mean `item-count`?");
  BOOST_TEST(order_error(R"({"note": "", "item-count": 11})") ==
             "The argument `item-count` must be from 1 to 10.");
  BOOST_TEST(order_error(R"({"note": "", "item-count": 1.5})") ==
             "The argument `item-count` must be a whole number.");
  BOOST_TEST(order_error(R"({"note": "", "size": "huge"})") ==
             "The argument `size` must be one of `small`, `large`, not `huge`.");
}

BOOST_AUTO_TEST_CASE(unknown_names_can_be_collected) {
  const auto arguments = order_arguments().collect_unknown(&Order::unknown);
  BOOST_TEST(join(arguments.read(*parse_json(R"({"note": "", "x": 1})"))->unknown, "|") == "x");
  BOOST_TEST(!arguments.schema().contains("additionalProperties"));
}

BOOST_AUTO_TEST_CASE(the_schema_shows_what_is_listed) {
  const json::value schema = order_arguments().schema();
  BOOST_TEST(to_json(schema.at("required")) == R"(["note"])");
  BOOST_TEST(to_json(schema.at("properties").at("size").at("enum")) == R"(["small","large"])");
  BOOST_TEST(!member(schema.at("properties"), "old"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::mcp

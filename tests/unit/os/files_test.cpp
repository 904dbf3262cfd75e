#include "os/files.h"

#include <boost/test/unit_test.hpp>

#include "base/text.h"
#include "os/record_store.h"
#include "support/scratch_folder.h"

namespace shim::os {
namespace {

BOOST_FIXTURE_TEST_SUITE(files, test::ScratchFolder)

BOOST_AUTO_TEST_CASE(paths_resolve_as_people_write_them) {
  BOOST_TEST(resolve_path("a/../b/", folder) == folder / "b");
  BOOST_TEST(resolve_path("", folder) == folder);
  BOOST_TEST(resolve_path("~x", folder) == folder / "~x");
  BOOST_TEST(resolve_path("~/p", folder) == home_directory() / "p");
  BOOST_TEST(resolve_path(".") == std::filesystem::current_path());
  BOOST_TEST(resolve_path(folder.root_path().string()) == folder.root_path());
}

BOOST_AUTO_TEST_CASE(a_path_is_inside_a_folder_by_whole_names) {
  const auto inside = [](const std::filesystem::path& outer, const std::filesystem::path& path) {
    return path_inside(outer, path).value_or("outside").generic_string();
  };
  const auto project = folder / "app";
  BOOST_TEST(inside(project, project / "src" / "a.c") == "src/a.c");
  BOOST_TEST(inside(project / "", project / "..a") == "..a");
  BOOST_TEST(inside(project, project) == "");
  BOOST_TEST(inside(project, project / "") == "");
  BOOST_TEST(inside(folder.root_path(), folder.root_path() / "a") == "a");
  BOOST_TEST(inside(project, folder) == "outside");
  BOOST_TEST(inside(project, folder / "app2") == "outside");
  BOOST_TEST(inside(project, project / "src" / ".." / ".." / "other") == "outside");
  BOOST_TEST(inside(project, "src") == "outside");
  BOOST_TEST(inside("", project) == "outside");
}

BOOST_AUTO_TEST_CASE(records_carry_their_format) {
  const RecordStore store(folder / "new" / "records", 1);
  BOOST_REQUIRE(store.write("a-1", json::object{{"name", "old"}}));
  BOOST_REQUIRE(store.write("a-1", json::object{{"name", "new"}}));
  BOOST_TEST(to_json(*store.read<json::object>("a-1")) == R"({"name":"new","format":1})");
  BOOST_TEST(list_folder(folder / "new" / "records").size() == 1U);
  BOOST_TEST(join(store.ids(), " ") == "a-1");
  BOOST_TEST(RecordStore(folder / "new" / "records", 2).read<json::object>("a-1").has_error());
}

BOOST_AUTO_TEST_CASE(an_unchanged_record_is_not_written_again) {
  const RecordStore store(folder, 1);
  BOOST_REQUIRE(store.write("a", json::object{{"name", "same"}}));
  const auto stamp = file_stamp(folder / "a.json");
  BOOST_REQUIRE(store.write("a", json::object{{"name", "same"}}));
  BOOST_TEST(file_stamp(folder / "a.json") == stamp);
}

BOOST_AUTO_TEST_CASE(a_damaged_record_names_its_remedy_and_can_be_replaced) {
  const RecordStore store(folder, 1);
  BOOST_TEST(!store.is_damaged("a"));
  BOOST_REQUIRE(write_private_file(folder / "a.json", ""));
  BOOST_TEST(store.is_damaged("a"));
  BOOST_TEST(store.read<json::object>("a").error().message ==
             cat((folder / "a.json").string(), " is damaged (it is empty). Delete that file"));
  BOOST_REQUIRE(store.write("a", json::object()));
  BOOST_TEST(!RecordStore(folder, 2).is_damaged("a"));
}

BOOST_AUTO_TEST_CASE(an_id_is_never_a_path) {
  const RecordStore store(folder / "records", 1);
  BOOST_TEST(store.write("../escape", json::object{}).has_error());
  BOOST_TEST(list_folder(folder).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::os

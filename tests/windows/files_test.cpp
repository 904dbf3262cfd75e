#include <thread>

#include "windows/fixture.h"

namespace shim::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(windows_files, WindowsFixture)

BOOST_AUTO_TEST_CASE(a_path_takes_and_gives_utf8) {
  BOOST_TEST((awkward.filename().native() == L"Zo\u00eb \u4f60\u597d & \U0001F642"));
  write_file(awkward / "ü.txt", "a\r\nb\n");
  BOOST_TEST(os::list_folder(awkward).at(0).filename().string() == "ü.txt");
  BOOST_TEST(file_text(awkward / "ü.txt") == "a\r\nb\n");
}

BOOST_AUTO_TEST_CASE(drives_and_shares_keep_their_roots) {
  BOOST_TEST(os::resolve_path("D:/a/../b/", folder).string() == R"(D:\b)");
  BOOST_TEST(os::resolve_path(R"(..\..)", R"(D:\a)").string() == R"(D:\)");
  BOOST_TEST(os::resolve_path(R"(\\host\share\a\)", folder).string() == R"(\\host\share\a)");
  BOOST_TEST(os::resolve_path(R"(..\b)", R"(\\host\share\a)").string() == R"(\\host\share\b)");
}

BOOST_AUTO_TEST_CASE(a_file_is_replaced_once_its_reader_lets_go) {
  const auto path = folder / "record";
  write_file(path, "old");
  const std::string stamp = os::file_stamp(path);
  auto reader = os::own(
      ::CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, {}));
  BOOST_TEST(os::write_private_file(path, "new").has_error());
  BOOST_TEST(file_text(path) == "old");
  BOOST_TEST(os::list_folder(folder).size() == 2U);

  const std::jthread lets_go([&] {
    ::Sleep(50);
    reader.reset();
  });
  write_file(path, "new");
  BOOST_TEST(file_text(path) == "new");
  BOOST_TEST(os::file_stamp(path) != stamp);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test

#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <stdexcept>

#include "base/json.h"
#include "base/text.h"
#include "base/utf8.h"
#include "os/files.h"

namespace shim::test {

/// The value; an error ends the test with its message.
template <class T, class E>
T must(Result<T, E> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

/// Such as `json_object(R"({"a": 1})")`.
inline json::object json_object(std::string_view text) {
  return std::move(must(parse_json(text)).as_object());
}

/// For `BOOST_TEST(has(text, part))`, which shows both when it fails.
inline boost::test_tools::predicate_result has(std::string_view text, std::string_view part) {
  boost::test_tools::predicate_result found(contains(text, part));
  if (!found) found.message() << "no `" << part << "` in: " << utf8::excerpt(text, 4000);
  return found;
}

inline boost::test_tools::predicate_result has(const std::vector<std::string>& texts,
                                               std::string_view part) {
  return has(join(texts, "\n"), part);
}

/// Makes missing folders too.
inline void write_file(const std::filesystem::path& path, std::string_view content) {
  must(os::write_private_file(path, content));
}

/// The content, or "(absent)".
inline std::string file_text(const std::filesystem::path& path) {
  auto text = os::read_file(path);
  return text ? std::move(*text) : "(absent)";
}

/// Writes a shell script that can be run.
inline std::filesystem::path write_script(const std::filesystem::path& path,
                                          std::string_view body) {
  write_file(path, cat("#!/bin/sh\n", body, "\n"));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

}  // namespace shim::test

#pragma once

#include "base/codec.h"

namespace shim::schema {

/// One change that touches what we use.
struct Finding {
  std::string method;
  /// Such as `params.item(type=agentMessage).text` or `result.data[].id`; empty for a whole method.
  std::string path;
  std::string change;
  std::vector<std::string> tools;
};

/// How a schema differs from the one that we were built for.
struct Report {
  /// Unknown if the schema was read from a folder.
  std::optional<std::string> codex_version;
  /// The release that our types came from.
  std::string baseline_version;
  std::vector<Finding> breaking;
  std::vector<Finding> review;
  std::int64_t benign = 0;
};

/// One line, such as "thread/start params.sandbox: the field is gone".
std::string describe(const Finding& finding);

/// The numbers of changes, as in "0 breaking, 1 to review, 12 benign".
std::string counts_text(const Report& report);

/// The whole report for a person, with a final line end.
std::string report_text(const Report& report);

bool decode(const json::value& value, Finding& out, const Path& path);
void encode(const Finding& finding, json::value& out);
bool decode(const json::value& value, Report& out, const Path& path);
void encode(const Report& report, json::value& out);

}  // namespace shim::schema

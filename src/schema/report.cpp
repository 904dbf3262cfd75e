#include "schema/report.h"

#include "base/text.h"
#include "base/version.h"

namespace shim::schema {
namespace {

std::string section(std::string_view title, const std::vector<Finding>& findings) {
  if (findings.empty()) return {};
  std::string text = cat("\n", title, ":\n");
  for (const auto& finding : findings) {
    text += cat("  ", describe(finding), "\n    affects ", join(finding.tools, ", "), "\n");
  }
  return text;
}

std::string advice(const Report& report) {
  if (report.breaking.empty()) return "Nothing that we use is broken.";
  return cat("\nUpdate ", kProgramName,
             ", or install the Codex that it was built for: ", "npm install -g @openai/codex@",
             report.baseline_version);
}

std::string_view verdict(const Report& report) {
  if (!report.breaking.empty()) return "breaking";
  return report.review.empty() ? "ok" : "review";
}

}  // namespace

std::string describe(const Finding& finding) {
  return cat(finding.method, finding.path.empty() ? "" : " ", finding.path, ": ", finding.change);
}

std::string counts_text(const Report& report) {
  return cat(report.breaking.size(), " breaking, ", report.review.size(), " to review, ",
             report.benign, " benign");
}

std::string report_text(const Report& report) {
  return cat(report.codex_version ? cat("Codex ", *report.codex_version) : "The schema",
             " against our baseline, Codex ", report.baseline_version, ": ", counts_text(report),
             ".\n", section("Breaking", report.breaking), section("To review", report.review),
             advice(report), "\n");
}

bool decode(const json::value& value, Finding& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.required("method", out.method) && in.required("path", out.path) &&
         in.required("change", out.change) && in.required("tools", out.tools);
}

void encode(const Finding& finding, json::value& out) {
  ObjectWriter(out)
      .put("method", finding.method)
      .put("path", finding.path)
      .put("change", finding.change)
      .put("tools", finding.tools);
}

bool decode(const json::value& value, Report& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && in.optional("codex_version", out.codex_version) &&
         in.required("baseline_version", out.baseline_version) &&
         in.required("breaking", out.breaking) && in.required("review", out.review) &&
         in.required("benign", out.benign);
}

void encode(const Report& report, json::value& out) {
  ObjectWriter(out)
      .put("verdict", verdict(report))
      .put("codex_version", report.codex_version)
      .put("baseline_version", report.baseline_version)
      .put("breaking", report.breaking)
      .put("review", report.review)
      .put("benign", report.benign);
}

}  // namespace shim::schema

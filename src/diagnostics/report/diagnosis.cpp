#include "diagnostics/report/diagnosis.h"

#include <algorithm>
#include <array>

#include "base/scrub.h"
#include "base/text.h"

namespace shim::diagnostics {
namespace {

struct StatusStyle {
  std::string_view word;
  std::string_view colour;
};

StatusStyle style_of(Diagnosis::Status status) {
  constexpr std::array<StatusStyle, 3> kStyles{
      {{"ok", "\x1b[32m"}, {"failed", "\x1b[31m"}, {"skipped", "\x1b[33m"}}};
  return kStyles.at(static_cast<std::size_t>(status));
}

std::string padded(std::string_view text, std::size_t width) {
  return cat(text, std::string(width - std::min(width - 1, text.size()), ' '));
}

std::string shown_detail(const Diagnosis& diagnosis) {
  return without_secrets(without_ansi(trim(diagnosis.detail)));
}

}  // namespace

Diagnosis Diagnosis::ok(std::string name, std::string detail) {
  return {std::move(name), Status::kOk, std::move(detail)};
}

Diagnosis Diagnosis::failed(std::string name, std::string detail, std::string remedy) {
  return {std::move(name), Status::kFailed, std::move(detail), std::move(remedy)};
}

Diagnosis Diagnosis::skipped(std::string name, std::string detail) {
  return {std::move(name), Status::kSkipped, std::move(detail)};
}

bool none_failed(const Diagnoses& diagnoses) {
  return std::ranges::count(diagnoses, Diagnosis::Status::kFailed, &Diagnosis::status) == 0;
}

std::string diagnosis_text(const Diagnosis& diagnosis, bool colour) {
  constexpr std::size_t kStatusWidth = 9;
  constexpr std::size_t kNameWidth = 17;
  const StatusStyle style = style_of(diagnosis.status);
  std::string status = padded(style.word, kStatusWidth);
  if (colour) status = cat(style.colour, status, "\x1b[0m");
  std::string detail = shown_detail(diagnosis);
  if (!diagnosis.remedy.empty()) detail += cat("\nTo mend it: ", diagnosis.remedy);
  const std::string line_break = "\n" + std::string(kStatusWidth + kNameWidth, ' ');
  return cat(status, padded(diagnosis.name, kNameWidth), join(split(detail, '\n'), line_break),
             "\n");
}

json::object diagnoses_json(const Diagnoses& diagnoses) {
  json::array checks;
  for (const auto& diagnosis : diagnoses) {
    json::object check{{"name", diagnosis.name},
                       {"status", style_of(diagnosis.status).word},
                       {"detail", shown_detail(diagnosis)}};
    if (!diagnosis.remedy.empty()) check["remedy"] = diagnosis.remedy;
    checks.emplace_back(std::move(check));
  }
  return {{"ok", none_failed(diagnoses)}, {"checks", std::move(checks)}};
}

}  // namespace shim::diagnostics

#include "schema/findings.h"

namespace shim::schema {
namespace {

Finding finding_at(const Place& place, std::string change) {
  return {place.method, place.path, std::move(change), {place.tools.begin(), place.tools.end()}};
}

}  // namespace

Place Place::below(std::string_view step, const Entry& entry) const {
  Place inner{method, cat(path, step), direction, tools};
  // Only the tools that list a field send it, but one bad field spoils a message for every reader.
  if (sent()) std::erase_if(inner.tools, [&](auto& tool) { return !entry.tools.contains(tool); });
  if (inner.tools.empty()) inner.tools = tools;
  return inner;
}

void Findings::breaking(const Place& place, std::string change) {
  report_.breaking.push_back(finding_at(place, std::move(change)));
}

void Findings::review(const Place& place, std::string change) {
  report_.review.push_back(finding_at(place, std::move(change)));
}

void Findings::benign(std::string_view owner, std::string_view subject) {
  benign_.insert(cat(owner, " ", subject));
}

void Findings::benign(std::string_view owner, const Names& before, const Names& now) {
  for (const auto name : without(before, now)) benign(owner, name);
  for (const auto name : without(now, before)) benign(owner, name);
}

Report Findings::report() && {
  report_.benign = static_cast<std::int64_t>(benign_.size());
  return std::move(report_);
}

}  // namespace shim::schema

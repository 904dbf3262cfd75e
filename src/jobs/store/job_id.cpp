#include "jobs/store/job_id.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/text.h"
#include "os/system.h"

namespace shim::jobs {
namespace {

constexpr std::string_view kIdPrefix = "job-";
constexpr std::size_t kTimeDigits = 14;
constexpr std::size_t kRandomDigits = 6;

std::string padded(std::int64_t number, std::size_t width, int base = 10) {
  std::array<char, 24> buffer{};
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, base).ptr;
  std::string digits(buffer.data(), end);
  return digits.size() < width ? std::string(width - digits.size(), '0') + digits : digits;
}

}  // namespace

WallTime wall_time() {
  return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
}

std::int64_t count_of(WallTime time) { return time.time_since_epoch().count(); }

bool read_time(const ObjectReader& in, std::string_view key, WallTime& out) {
  std::int64_t count = 0;
  if (!in.required(key, count)) return false;
  out = WallTime(WallTime::duration(count));
  return true;
}

std::string iso_time(WallTime time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(std::chrono::floor<std::chrono::milliseconds>(time - day));
  return cat(padded(static_cast<int>(date.year()), 4), "-",
             padded(static_cast<unsigned>(date.month()), 2), "-",
             padded(static_cast<unsigned>(date.day()), 2), "T", padded(clock.hours().count(), 2),
             ":", padded(clock.minutes().count(), 2), ":", padded(clock.seconds().count(), 2), ".",
             padded(clock.subseconds().count(), 3), "Z");
}

std::string ordered_name(WallTime time) {
  return padded(count_of(time), kTimeDigits, 16) + os::random_token().substr(0, kRandomDigits);
}

std::string new_job_id(WallTime time) { return cat(kIdPrefix, ordered_name(time)); }

std::optional<std::string> parse_job_id(std::string_view text) {
  std::string id = lower(trim(text));
  const bool well_formed = id.size() == kIdPrefix.size() + kTimeDigits + kRandomDigits &&
                           id.starts_with(kIdPrefix) &&
                           std::all_of(id.begin() + kIdPrefix.size(), id.end(),
                                       [](unsigned char c) { return std::isxdigit(c) != 0; });
  return well_formed ? std::optional(std::move(id)) : std::nullopt;
}

}  // namespace shim::jobs

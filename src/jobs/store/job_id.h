#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/codec.h"

namespace shim::jobs {

using WallTime = std::chrono::sys_time<std::chrono::microseconds>;

WallTime wall_time();

/// A record stores a time as a count of microseconds.
std::int64_t count_of(WallTime time);
bool read_time(const ObjectReader& in, std::string_view key, WallTime& out);

/// Such as "2027-01-31T12:00:00.000Z".
std::string iso_time(WallTime time);

/// A name that no other has, and that sorts behind those of earlier times.
std::string ordered_name(WallTime time);

/// Ids sort by age, so the queue, the list and expiry need to read no record.
std::string new_job_id(WallTime time);

/// The id in our own spelling, if `text` is one.
std::optional<std::string> parse_job_id(std::string_view text);

}  // namespace shim::jobs

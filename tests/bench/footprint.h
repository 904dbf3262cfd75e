#pragma once

#include <cstdint>

// What a process costs, from Linux's /proc.
namespace shim::bench {

/// The proportional set size of the process and its descendants.
double tree_mebibytes(std::int64_t pid);

/// The most that the process alone has had resident.
double peak_mebibytes(std::int64_t pid);

/// The processor time of its threads so far.
double cpu_microseconds(std::int64_t pid);

}  // namespace shim::bench

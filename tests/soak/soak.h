#pragma once

#include <cstdint>
#include <filesystem>
#include <iostream>

#include "base/text.h"

namespace shim::soak {

struct Options {
  std::size_t calls = 0;
  std::uint64_t seed = 0;
  std::filesystem::path binary;
  std::filesystem::path codex;
};

/// What the server that is never killed holds when it is at rest.
struct Footprint {
  std::size_t resident_kib = 0;
  std::size_t descriptors = 0;
};

struct Report {
  std::size_t answered = 0;
  /// Calls that failed as planned, or because of a timeout or a kill.
  std::size_t failed = 0;
  std::size_t cancelled = 0;
  std::size_t codex_kills = 0;
  std::size_t server_kills = 0;

  /// Pieces of work that were handed to jobs, and the faults that those jobs met.
  std::size_t tasks = 0;
  std::size_t job_faults = 0;
  /// Edits that should be in the project and are not, or the reverse.
  std::size_t lost_edits = 0;

  std::size_t wrong = 0;
  std::size_t hangs = 0;
  std::size_t orphans = 0;
  /// Daemons that commands started, and how many of them were ended.
  std::size_t bystanders = 0;
  std::size_t killed_bystanders = 0;
  /// A server that ended by itself or badly, wrote rubbish, or has a sanitizer's report.
  std::size_t crashes = 0;

  /// After the first tenth of the calls, and after all.
  Footprint warm;
  Footprint last;

  bool clean() const {
    return lost_edits + wrong + hangs + orphans + killed_bystanders + crashes == 0;
  }
};

/// Prints a fault, and adds it to one of a report's counts.
template <class... Words>
void report_fault(std::size_t& count, const Words&... words) {
  ++count;
  std::cout << cat("FAULT: ", words...) << std::endl;
}

/// Prints each fault as it is found. Throws if the run cannot be set up.
Report run(const Options& options);

/// As `run`, for the jobs toolset, with one task for every ten calls. It adds to `report`.
void run_jobs(const Options& options, Report& report);

}  // namespace shim::soak

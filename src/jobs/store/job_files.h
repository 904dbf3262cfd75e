#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "jobs/store/job.h"
#include "jobs/store/job_spec.h"
#include "os/record_store.h"

namespace shim::jobs {

/// A message for a job's Codex. It stays in the inbox until Codex has shown it to the model, so
/// whatever ends the job, what is left there is what was never read.
struct Guidance {
  std::string text;
  /// Whether the running turn has taken it.
  bool accepted = false;
};

bool decode(const json::value& value, Guidance& out, const Path& path);
void encode(const Guidance& guidance, json::value& out);

/// The status of a job that has just been taken over.
Job first_status(std::string id, const JobSpec& spec);

/// One job's folder. Servers and the job's worker talk through it alone.
class JobFiles {
public:
  static constexpr std::int64_t kFormat = 1;

  explicit JobFiles(const std::filesystem::path& folder)
      : folder_(folder),
        records_(folder, kFormat),
        inbox_(folder / "inbox", kFormat),
        read_(folder / "guidance", kFormat) {}

  // The names of the records, such as "order" and "product", are part of the stored format.
  Result<> write(const JobSpec& spec) const { return records_.write("order", spec); }
  Result<JobSpec> spec() const { return records_.read<JobSpec>("order"); }
  void remove_spec() const { records_.remove("order"); }

  Result<> write(const Job& job) const { return records_.write("status", job); }
  bool has_status() const { return records_.contains("status"); }
  bool status_is_damaged() const { return records_.is_damaged("status"); }
  Result<Job> status() const { return records_.read<Job>("status"); }

  Result<> write(const JobOutput& output) const { return records_.write("product", output); }
  Result<JobOutput> output() const;

  Result<> write(const Diff& diff) const { return records_.write("diff", diff); }
  Result<Diff> diff() const { return records_.read<Diff>("diff"); }
  /// The working tree as the job found it. It is removed once the job's change is saved.
  std::filesystem::path snapshot() const { return folder_ / "snapshot"; }
  std::filesystem::path change() const { return folder_ / "change"; }
  const std::filesystem::path& folder() const { return folder_; }

  Result<> ask_to_cancel() const { return records_.write("cancel", json::object()); }
  bool asked_to_cancel() const { return records_.contains("cancel"); }

  /// The unread Guidance records, each under a name from `ordered_name`.
  const os::RecordStore& inbox() const { return inbox_; }
  /// The names in the inbox, oldest first.
  std::vector<std::string> unread() const;
  /// Adds guidance to the inbox, and gives its name there.
  Result<std::string> add_guidance(std::string text) const;
  /// Moves guidance out of the inbox, and keeps it for a job that resumes this one.
  void mark_read(const std::string& name) const;
  /// The texts of all guidance, read or not, oldest first.
  std::vector<std::string> all_guidance() const;

  std::filesystem::path transcript() const { return folder_ / "transcript.jsonl"; }
  /// The worker listens here until the job has ended.
  std::filesystem::path wake_pipe() const { return folder_ / "wake"; }
  std::filesystem::path log() const { return folder_ / "worker.log"; }

  void remove() const;

private:
  std::filesystem::path folder_;
  os::RecordStore records_;
  os::RecordStore inbox_;
  os::RecordStore read_;
};

}  // namespace shim::jobs

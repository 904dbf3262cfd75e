// Bytes from Codex or its reviewer, from a stored record, or from a setting.

#include <fstream>

#include "base/masking.h"
#include "base/scrub.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/visible.h"
#include "codex/call/outcome_builder.h"
#include "codex/config/config_table.h"
#include "codex/config/settings.h"
#include "codex/sandbox/thread_record.h"
#include "codex/server/app_server_client.h"
#include "codex/thread/activity.h"
#include "fuzz/target.h"
#include "jobs/store/change_log.h"
#include "jobs/store/job.h"
#include "jobs/store/job_files.h"
#include "jobs/store/job_spec.h"
#include "jobs/store/transcript.h"
#include "jobs/text/conditions.h"
#include "jobs/text/handoff.h"
#include "support/line_recorder.h"
#include "support/manual_clock.h"
#include "support/scratch_folder.h"
#include "threads/summary.h"
#include "tools/review/assessment.h"
#include "tools/review/target.h"

namespace shim::test {
namespace {

void read_as_app_server(std::string_view input) {
  ManualClock clock;
  LineRecorder wire;
  codex::OutcomeBuilder builder;
  codex::ThreadActivity activity;
  const auto ignore = [](auto&&... /*anything*/) {};
  const auto observe = [&](const protocol::Notification& notification) {
    builder.add(notification);
    activity.observe(notification);
  };
  codex::AppServerClient client(clock, wire, {observe, ignore, ignore, ignore, ignore});
  const std::vector pending{client.request(protocol::ThreadStartParams{}, ignore),
                            client.request(protocol::TurnStartParams{}, ignore),
                            client.request(protocol::ConfigReadParams{}, ignore)};
  client.receive(cat(input, "\n"));
  clock.advance(1s);
  for (const auto& line : wire.lines) require(utf8::is_valid(line));
}

/// A record that could be read can be written and read again.
template <class Record>
void read_as(const json::value& value) {
  if (const auto record = decode_as<Record>(value))
    require(decode_as<Record>(encoded(*record)).has_value());
}

void read_as_stored(const json::value& value) {
  read_as<jobs::Job>(value);
  read_as<jobs::JobSpec>(value);
  read_as<jobs::JobOutput>(value);
  read_as<jobs::Guidance>(value);
  read_as<tools::review::Target>(value);
  if (value.is_object()) static_cast<void>(codex::Settings::from_config(value.get_object()));
  const auto record = decode_as<codex::ThreadRecord>(value);
  if (!record) return;
  const auto again = decode_as<codex::ThreadRecord>(encoded(*record));
  require(again && again->sandbox == record->sandbox && again->approval == record->approval);
}

void read_as_rollout(std::string_view input) {
  json::value result;
  ObjectWriter out(result);
  tools::review::put_assessment(out, tools::review::assessment_in(input));
  // A review that cannot be read must never look like one with no findings.
  require(result.at("verdict").is_null() == result.at("findings").is_null());
}

void read_as_file(std::string_view input) {
  static const ScratchFolder scratch;
  const auto file = scratch.folder / "changes.json";
  std::ofstream(file, std::ios::binary) << input;
  static_cast<void>(jobs::ChangeLog::read(scratch.folder));
  jobs::TranscriptReader(file).read_new();
  threads::tokens_in(file);
}

void read_as_report(std::string_view input) {
  const auto conditions = jobs::read_handoff(input)[jobs::kConditionsSection];
  if (conditions) jobs::unmet_condition(*conditions);
  jobs::unmet_label(input);
}

void show_as_foreign_text(std::string_view input) {
  const auto is_clean = [](std::string_view text) {
    return utf8::is_valid(text) && !contains(text, "\x1b");
  };
  require(is_clean(quote(input)));
  const std::string line = quote_line(input, 80);
  require(is_clean(line) && !contains(line, "\n"));
  require(is_clean(fitted(visible_line(utf8::repair(std::string(input))), 80)));
  const auto words = split(input, ' ');
  require(masked({words.begin(), words.end()}).size() == words.size());
}

}  // namespace

void fuzz(std::string_view input) {
  read_as_app_server(input);
  if (const auto value = parse_json(input)) read_as_stored(*value);
  if (const auto id = codex::parse_thread_id(input)) require(codex::parse_thread_id(*id) == id);
  require(!contains(without_secrets(without_ansi(input)), "\x1b"));
  read_as_rollout(input);
  read_as_file(input);
  read_as_report(input);
  show_as_foreign_text(input);
}

}  // namespace shim::test

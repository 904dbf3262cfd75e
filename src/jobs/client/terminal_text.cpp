#include "jobs/client/terminal_text.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/scrub.h"
#include "base/text.h"

namespace shim::jobs {
namespace {

constexpr std::string_view kDim = "2";
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";

std::string painted(std::string_view text, std::string_view style, bool colour) {
  return colour && !style.empty() ? cat("\x1b[", style, "m", text, "\x1b[0m") : std::string(text);
}

std::string in_column(std::string_view text) {
  constexpr std::size_t kWidth = 12;
  return cat(text, std::string(kWidth - std::min(text.size(), kWidth - 1), ' '));
}

std::string time_of_day(WallTime time) {
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  std::array<char, 16> text{};
  const std::tm* local = std::localtime(&seconds);
  if (local != nullptr) std::strftime(text.data(), text.size(), "%H:%M:%S", local);
  return text.data();
}

std::string span_in_words(std::chrono::seconds span) {
  if (span < 1min) return cat(span.count(), " s");
  if (span < 1h) return cat(span / 1min, " min ", (span % 1min).count(), " s");
  return cat(span / 1h, " h ", span % 1h / 1min, " min");
}

std::string counted(std::int64_t count, std::string_view noun) {
  return cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string line_counts(const Diff& diff) {
  return diff.files.empty() ? "" : cat(" (+", diff.lines_added, " -", diff.lines_removed, ")");
}

std::string_view style_of(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kStyles{
      {{"turn ", kBold},
       {"running: ", kDim},
       {"exit 0: ", kDim},
       {"exit ", kRed},
       {"error: ", kRed},
       {"could not ", kRed},
       {"check failed", kRed},
       {"check passed", kGreen},
       {"changed: ", kGreen},
       {"guidance: ", kYellow},
       {"waiting ", kYellow},
       {"retrying: ", kYellow}}};
  for (const auto& [start, style] : kStyles) {
    if (text.starts_with(start)) return style;
  }
  return {};
}

}  // namespace

std::string job_table(const JobList& list) {
  std::string table;
  for (const auto& job : list.jobs) {
    table += cat(job.id, "  ", in_column(name_of(job.state)), iso_time(job.started_at), "  ",
                 job.title, "\n");
  }
  if (list.total > list.jobs.size()) table += cat(list.jobs.size(), " of ", list.total, " jobs.\n");
  return table;
}

std::string job_page(const Job& job, const JobOutput& output, bool with_transcript) {
  std::string page;
  const auto row = [&](std::string_view name, const std::optional<std::string>& value) {
    if (value) page += cat(in_column(name), *value, "\n");
  };
  row("job", job.id);
  row("title", job.title);
  row("state", std::string(name_of(job.state)));
  row("waits for", job.waiting_for);
  row("reason", job.error);
  row("thread", job.thread_id);
  row("directory", job.cwd);
  row("worktree", job.worktree);
  row("model", job.model);
  if (job.goal) row("goal", job.goal->status);
  row("turns", cat(job.turns));
  row("tokens", cat(job.usage.total_tokens));
  row("started", iso_time(job.started_at));
  if (job.ended()) row("ended", iso_time(job.updated_at));
  for (const auto& warning : job.warnings) row("warning", warning);
  for (const auto& check : output.checks) {
    row("check", cat(check.exit_code ? cat("exit ", *check.exit_code) : "not run", ": ",
                     quote_line(check.command, kTranscriptLineBytes)));
  }
  for (const auto& file : output.changed_files) row("changed", file);
  if (job.undone) row("change", "undone");
  if (output.diff) row("diff", output.diff->patch_file);
  if (with_transcript && !job.transcript.empty())
    page += cat("\n", join(job.transcript, "\n"), "\n");
  if (job.ended() && !output.final_message.empty()) page += cat("\n", output.final_message, "\n");
  return without_ansi(page);
}

std::string transcript_text(const TranscriptEntry& entry, bool colour) {
  std::string text = entry.text.starts_with("turn ") ? "\n" : "";
  std::string margin = painted(time_of_day(entry.time), kDim, colour);
  for (const auto line : split(entry.text, '\n')) {
    text +=
        line.empty() ? "\n" : cat(margin, "  ", painted(line, style_of(entry.text), colour), "\n");
    margin.assign(8, ' ');
  }
  return text;
}

std::string change_text(std::string_view verb, const Diff& diff) {
  std::string text = cat(verb, " the change of ", counted(std::ssize(diff.files), "file"),
                         line_counts(diff), ":\n");
  for (const auto& file : diff.files) text += cat("  ", file, "\n");
  if (diff.patch_file) text += cat("It is saved as a patch in ", *diff.patch_file, "\n");
  for (const auto& warning : diff.warnings) text += cat("warning: ", warning, "\n");
  return without_ansi(text);
}

std::string ending_text(const Job& job, const JobOutput& output, bool colour) {
  const auto span = std::chrono::round<std::chrono::seconds>(job.updated_at - job.started_at);
  std::string text =
      cat("\n", painted(time_of_day(job.updated_at), kDim, colour), "  ",
          painted(name_of(job.state), job.state == State::kDone ? kGreen : kRed, colour), " after ",
          span_in_words(span), ": ", counted(job.turns, "turn"), ", ",
          counted(job.usage.total_tokens, "token"), ", ",
          counted(std::ssize(output.changed_files), "file"), " changed",
          output.diff ? line_counts(*output.diff) : "", "\n");
  if (job.error) text += cat("          ", *job.error, "\n");
  for (const auto& warning : job.warnings)
    text += cat("          warning: ", without_ansi(warning), "\n");
  return text;
}

}  // namespace shim::jobs

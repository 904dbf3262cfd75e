#include "jobs/store/transcript.h"

#include "base/codec.h"
#include "base/scrub.h"
#include "base/text.h"
#include "jobs/store/job_files.h"
#include "os/files.h"

namespace shim::jobs {

static bool decode(const json::value& value, TranscriptEntry& out, const Path& path) {
  const ObjectReader in(value, path);
  return in && read_time(in, "time", out.time) && in.required("text", out.text);
}

void add_line(std::vector<std::string>& transcript, std::string_view line) {
  if (transcript.size() >= kTranscriptLines) transcript.erase(transcript.begin());
  transcript.push_back(quote_line(line, kTranscriptLineBytes));
}

void append_to_transcript(const std::filesystem::path& file, WallTime time, std::string_view text) {
  constexpr std::size_t kLongestEntry = 16'000;
  json::value entry;
  ObjectWriter(entry)
      .put("format", JobFiles::kFormat)
      .put("time", count_of(time))
      .put("text", quote(text, kLongestEntry));
  os::append_to_private_file(file, to_json(entry) + '\n');
}

std::vector<TranscriptEntry> TranscriptReader::read_new() {
  std::vector<TranscriptEntry> entries;
  auto added = os::read_file(file_, offset_);
  if (!added) return entries;
  // A last line with no end is still being written.
  added->resize(added->rfind('\n') + 1);
  offset_ += added->size();
  for (const auto line : split(*added, '\n')) {
    const auto value = parse_json(line);
    if (!value) continue;
    if (auto entry = decode_as<TranscriptEntry>(*value)) entries.push_back(std::move(*entry));
  }
  return entries;
}

}  // namespace shim::jobs

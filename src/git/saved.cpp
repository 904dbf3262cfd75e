#include "git/saved.h"

#include "git/patch.h"
#include "git/records.h"

namespace shim::git {
namespace {

Result<> take_and_write(Context& context, const Repository& repository,
                        const std::vector<std::string>& hidden, const std::filesystem::path& folder,
                        const Snapshot* earlier) {
  const auto store = create_store(folder);
  if (!store) return store.error();
  const auto snapshot = take_snapshot(context, repository, *store, kJobLimits, hidden, earlier);
  return snapshot ? write_snapshot(folder, *snapshot) : snapshot.error();
}

}  // namespace

Task save_snapshot(os::EventLoop& loop, const Repository& repository,
                   const std::vector<std::string>& hidden, const std::filesystem::path& snapshot,
                   Done<> done) {
  const auto work = [=](Context& context) {
    return take_and_write(context, repository, hidden, snapshot, nullptr);
  };
  return {loop, kJobLimits.time, work, std::move(done)};
}

Task save_next_snapshot(os::EventLoop& loop, const std::filesystem::path& earlier,
                        const std::filesystem::path& snapshot, Done<> done) {
  const auto work = [=](Context& context) -> Result<> {
    const auto known = read_snapshot(earlier);
    if (!known) return known.error();
    return take_and_write(context, known->repositories[0], {}, snapshot, &*known);
  };
  return {loop, kJobLimits.time, work, std::move(done)};
}

Task save_changes(os::EventLoop& loop, const std::filesystem::path& snapshot,
                  const std::filesystem::path& change, Done<Changes> done) {
  const auto work = [=](Context& context) -> Result<Changes> {
    const auto before = read_snapshot(snapshot);
    if (!before) return before.error();
    const auto store = create_store(change);
    if (!store) return store.error();
    const auto set = compare(context, *before, *store, kJobLimits);
    if (!set) return set.error();
    return record_with_patch(context, *set, before->repositories[0].root, change);
  };
  return {loop, kJobLimits.time, work, std::move(done)};
}

}  // namespace shim::git

#include "git/apply.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "git/merge.h"
#include "git/patch.h"
#include "git/records.h"
#include "git/transaction.h"
#include "os/files.h"

namespace shim::git {
namespace {

namespace fs = std::filesystem;

enum class Direction { kForward, kBackward };

Result<FileState> state_of(ContentStore& store, const Version& version) {
  if (!version.exists()) return FileState{};
  auto content = store.read(version);
  if (!content) return content.error();
  return FileState{version.info.kind, version.info.permissions, std::move(*content)};
}

ChangeSet reversed(ChangeSet set) {
  for (auto& edit : set.edits) std::swap(edit.before, edit.after);
  return set;
}

/// Takes out of `change` the edits whose undo could destroy the only copy of a file. Adds to
/// `warnings` how the undo falls short.
void spare_unsaved_files(ChangeSet& change, std::vector<std::string>& warnings) {
  std::erase_if(change.edits, [&](const Edit& edit) {
    return std::ranges::binary_search(change.moved_in, edit.path);
  });
  if (!change.moved_in.empty()) {
    warnings.push_back(
        cat("These files were kept, because the job moved them here from an ignored path or from "
            "outside the project, and each may be the only copy: ",
            name_some(change.moved_in), "."));
  }
  if (!change.removed_ignored.empty()) {
    warnings.push_back(
        cat("The job removed or moved these ignored files, which an undo cannot bring back: ",
            name_some(change.removed_ignored),
            ". If it wrote their content to another file, the patch has that."));
  }
}

/// Works out what the tree's files become through some changes, and touches none of them.
class Plan {
public:
  Plan(Context& context, const fs::path& root, std::shared_ptr<ContentStore> store,
       fs::path scratch)
      : context_(context),
        tree_(root),
        set_{.store = std::move(store)},
        scratch_(std::move(scratch)) {}

  ~Plan() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  std::set<std::string> conflicts;

  Result<> add(const ChangeSet& change) {
    std::vector<std::string> incomplete;
    for (const auto& edit : change.edits) {
      if (!edit.is_complete()) incomplete.push_back(edit.path);
    }
    if (!incomplete.empty()) {
      return Error{
          cat("the content of these files was not kept, because they were too large, "
              "unreadable or ignored before: ",
              name_some(incomplete), ". No file was changed")};
    }
    set_.unseen.insert(set_.unseen.end(), change.unseen.begin(), change.unseen.end());
    for (const auto& edit : change.edits) {
      if (context_.stopped()) return context_.stop_reason();
      if (auto added = add(*change.store, edit); !added) return added;
    }
    return {};
  }

  /// The edits that are left once those that change nothing are dropped.
  Result<ChangeSet> finish() {
    for (const auto& [path, edit] : edits_) {
      if (conflicts.contains(path)) continue;
      const auto before = state_of(*set_.store, edit.before);
      const auto after = state_of(*set_.store, edit.after);
      if (!before || !after) return (before ? after : before).error();
      if (*before != *after) set_.edits.push_back(edit);
    }
    return set_;
  }

private:
  Result<> add(ContentStore& source, const Edit& edit) {
    const auto [at, is_new] = edits_.try_emplace(edit.path, Edit{edit.path});
    Edit& planned = at->second;
    if (is_new) {
      if (auto loaded = load(planned); !loaded) return loaded;
    }
    if (conflicts.contains(edit.path)) return {};
    auto current = state_of(*set_.store, planned.after);
    auto from = state_of(source, edit.before);
    auto to = state_of(source, edit.after);
    for (const auto* state : {&current, &from, &to}) {
      if (!*state) return state->error();
    }
    const auto merged = merge(context_, std::move(*current), *from, std::move(*to), scratch_);
    if (!merged) return merged.error();
    if (!*merged) {
      conflicts.insert(edit.path);
      return {};
    }
    const auto& state = **merged;
    const auto offset = set_.store->add(state.content);
    if (!offset) return offset.error();
    planned.after = {{state.kind, state.permissions, std::ssize(state.content)}, *offset};
    return {};
  }

  /// Starts `edit` from the file as it is in the tree.
  Result<> load(Edit& edit) {
    auto& now = edit.before = {tree_.inspect(edit.path)};
    if (now.info.kind == os::FileInfo::Kind::kUnreadable ||
        (now.exists() && now.info.size > kJobLimits.file_bytes)) {
      conflicts.insert(edit.path);
    } else if (now.exists()) {
      const auto content = tree_.read(edit.path, now.info);
      const auto offset = content ? set_.store->add(*content) : content.error();
      if (!offset) return offset.error();
      now.offset = *offset;
    }
    edit.after = now;
    return {};
  }

  Context& context_;
  os::FileTree tree_;
  ChangeSet set_;
  std::map<std::string, Edit> edits_;
  fs::path scratch_;
};

Result<Applied> carry_out(Context& context, const fs::path& root, std::vector<fs::path> changes,
                          Direction direction, const fs::path& record) {
  const bool forward = direction == Direction::kForward;
  const auto store = create_store(record);
  if (!store) return store.error();
  Plan plan(context, root, *store, record / "merge");
  if (!forward) std::ranges::reverse(changes);
  std::vector<std::string> warnings;
  for (const auto& folder : changes) {
    auto change = read_change_set(folder);
    if (!change) return change.error();
    if (!forward) spare_unsaved_files(*change, warnings);
    if (const auto added = plan.add(forward ? *change : reversed(*change)); !added)
      return added.error();
  }
  const auto set = plan.finish();
  if (!set) return set.error();
  for (auto& path : find_obstructed(root, *set)) plan.conflicts.insert(std::move(path));
  if (!plan.conflicts.empty()) return Applied{{plan.conflicts.begin(), plan.conflicts.end()}};

  auto recorded = record_with_patch(context, forward ? *set : reversed(*set), root, record);
  if (!recorded) return recorded.error();
  auto changed_meanwhile = write_all_or_nothing(context, root, *set);
  if (!changed_meanwhile) return changed_meanwhile.error();
  if (!changed_meanwhile->empty()) return Applied{std::move(*changed_meanwhile)};
  recorded->partial.insert(recorded->partial.end(), warnings.begin(), warnings.end());
  return Applied{.changes = std::move(*recorded)};
}

Task start(os::EventLoop& loop, const fs::path& root, const std::vector<fs::path>& changes,
           Direction direction, const fs::path& record, Done<Applied> done) {
  const auto work = [=](Context& context) -> Result<Applied> {
    if (!os::is_folder(root)) return Error{cat(root.string(), " no longer exists")};
    if (os::path_exists(record)) return Error{cat(record.string(), " exists already")};
    context.set_project(root);
    auto applied = carry_out(context, root, changes, direction, record);
    std::error_code ignored;
    if (!applied || !applied->conflicts.empty()) fs::remove_all(record, ignored);
    return applied;
  };
  return {loop, kJobLimits.time, work, std::move(done)};
}

}  // namespace

Task apply(os::EventLoop& loop, const fs::path& root, const std::vector<fs::path>& changes,
           const fs::path& record, Done<Applied> done) {
  return start(loop, root, changes, Direction::kForward, record, std::move(done));
}

Task undo(os::EventLoop& loop, const fs::path& root, const std::vector<fs::path>& changes,
          const fs::path& record, Done<Applied> done) {
  return start(loop, root, changes, Direction::kBackward, record, std::move(done));
}

}  // namespace shim::git

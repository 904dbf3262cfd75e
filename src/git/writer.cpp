#include "git/writer.h"

#include <cstdint>
#include <map>
#include <set>

#include "base/text.h"
#include "os/files.h"
#include "os/system.h"

namespace shim::git {
namespace {

/// Each writer locks one of its tree's slots.
constexpr int kSlots = 64;

/// A process's own locks do not show in the table.
std::set<std::string>& own_slots() {
  static std::set<std::string> slots;
  return slots;
}

const os::LockTable* writers_table(const std::filesystem::path& file) {
  static std::map<std::filesystem::path, os::LockTable> tables;
  if (!tables.contains(file)) {
    auto table = os::LockTable::open(file);
    if (!table) return nullptr;
    tables.emplace(file, std::move(*table));
  }
  return &tables.at(file);
}

/// FNV-1a, on which every release must agree.
std::string file_name_for(const std::filesystem::path& root) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : root.string()) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return std::to_string(hash);
}

}  // namespace

Writer::Writer(const std::filesystem::path& state_folder, const std::filesystem::path& root)
    : table_(writers_table(os::real_path(state_folder) / "writers" / "locks")),
      newest_(os::real_path(state_folder) / "writers" / file_name_for(root)),
      token_(os::random_token()) {
  for (int slot = 0; table_ != nullptr && slot < kSlots && !lock_; ++slot) {
    slot_ = cat(newest_.filename().string(), " ", slot);
    if (!own_slots().contains(slot_)) lock_ = table_->try_lock(slot_);
  }
  if (lock_) own_slots().insert(slot_);
  // Of two writers that begin together, at least one sees the other's lock, and the one that wrote
  // its token first sees that replaced.
  if (!os::write_private_file(newest_, token_)) token_.clear();
  had_others_at_start_ = others_are_active();
}

Writer::~Writer() {
  std::error_code ignored;
  if (!others_are_active()) std::filesystem::remove(newest_, ignored);
  if (lock_) own_slots().erase(slot_);
}

bool Writer::overlapped() const {
  if (had_others_at_start_ || token_.empty()) return had_others_at_start_;
  const auto newest = os::read_file(newest_);
  return !newest || *newest != token_;
}

bool Writer::others_are_active() const {
  for (int slot = 0; table_ != nullptr && slot < kSlots; ++slot) {
    const auto name = cat(newest_.filename().string(), " ", slot);
    if (lock_ && name == slot_) continue;
    if (own_slots().contains(name) || table_->held_elsewhere(name)) return true;
  }
  return false;
}

}  // namespace shim::git

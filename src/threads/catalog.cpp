#include "threads/catalog.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/poll.h"
#include "base/scrub.h"
#include "base/text.h"
#include "base/version.h"
#include "codex/config/installation.h"
#include "codex/sandbox/policy.h"
#include "codex/thread/lock.h"
#include "git/repository.h"
#include "os/await.h"
#include "os/files.h"
#include "os/user_shell.h"

namespace shim::threads {
namespace fs = std::filesystem;

Catalog::Catalog(os::EventLoop& loop, codex::Connection::Options codex, const fs::path& home)
    : loop_(loop), home_(home), store_(home), connection_(loop, std::move(codex), {}) {}

Catalog::~Catalog() {
  connection_.close({});
  loop_.run_until([this] { return connection_.stopped(); }, 10s);
}

template <class Params>
Result<codex::ResponseTo<Params>> Catalog::ask(Params params) {
  auto answer = os::await<codex::OrFailure<codex::ResponseTo<Params>>>(
      loop_, [&](auto done) { connection_.ask(std::move(params), done); });
  if (!answer) return Error{answer.error().message};
  return std::move(*answer);
}

Result<ThreadList> Catalog::list(const std::optional<fs::path>& directory, std::size_t limit) {
  protocol::ThreadListParams params;
  params.limit = 100;
  params.sort_key = protocol::ThreadSortKey::kUpdatedAt;
  params.model_providers.emplace();
  // Otherwise Codex reads every rollout, to mend its index.
  params.use_state_db_only = true;

  const auto ids = store_.ids();
  std::set<std::string> unseen(ids.begin(), ids.end());
  if (directory) {
    const auto repository = git::find_repository(*directory);
    const auto project = repository ? repository->root : os::real_path(*directory);
    // Codex matches whole directories only, so our records say which ones to ask for.
    std::map<std::string, bool> wanted;
    json::array directories;
    std::erase_if(unseen, [&](const std::string& id) {
      const auto record = store_.read(id).record;
      if (!record) return true;
      const auto [known, is_new] = wanted.try_emplace(record->cwd);
      if (is_new) known->second = os::path_inside(project, os::real_path(record->cwd)).has_value();
      if (is_new && known->second) directories.emplace_back(record->cwd);
      return !known->second;
    });
    params.cwd.emplace(std::move(directories));
  }

  ThreadList list;
  while (!unseen.empty()) {
    const auto page = ask(params);
    if (!page) return page.error();
    for (const auto& thread : page->data) {
      if (unseen.erase(thread.id) == 0) continue;
      list.has_more = list.threads.size() == limit;
      if (list.has_more) return list;
      list.threads.push_back(summary_of(thread));
    }
    if (!page->next_cursor) break;
    params.cursor = page->next_cursor;
  }
  return list;
}

Result<std::string> Catalog::find(std::string_view text) const {
  if (auto whole = codex::parse_thread_id(text)) return std::move(*whole);
  const auto prefix = lower(trim(text));
  auto ids = store_.ids();
  std::erase_if(ids,
                [&](const std::string& id) { return prefix.empty() || !id.starts_with(prefix); });
  if (ids.size() == 1) return ids.front();
  const auto shown = quote_line(text, 80);
  if (ids.empty()) return Error{cat("no thread's id starts with `", shown, "`")};
  const auto count = ids.size();
  std::ranges::sort(ids, std::greater<>());
  ids.resize(std::min<std::size_t>(count, 5));
  return Error{
      cat("the ids of ", count, " threads start with `", shown, "`, such as ", join(ids, ", "))};
}

Result<Conversation> Catalog::read(const std::string& id) {
  protocol::ThreadReadParams params{id};
  params.include_turns = true;
  const auto read = ask(params);
  if (!read) return read.error();
  const auto in_home = [this](const std::string& command) {
    if (home_ == os::resolve_path("~/.codex")) return command;
    return os::shell::with_variable("CODEX_HOME", home_, command);
  };
  return Conversation{summary_of(read->thread),
                      entries_of(read->thread.turns.value_or(std::vector<protocol::Turn>())),
                      in_home(cat("codex resume ", id)),
                      in_home(cat(kProgramName, " threads release ", id))};
}

Result<Catalog::Released> Catalog::release(const std::string& id, std::function<void()> on_wait) {
  // This wakes the holder, and listens for nothing itself.
  codex::Wakes wakes(codex::state_folder(home_) / "wakes", nullptr);
  codex::ThreadLock lock(store_, wakes);
  if (lock.try_acquire(id)) {
    const auto stored = store_.read(id);
    if (stored.record || stored.unreadable) return Released{};
    return Error{cat("this program has no thread ", id, " in ", home_.string())};
  }
  const auto asked = loop_.now();
  bool settled = false;
  const Timer notice = loop_.after(1s, std::move(on_wait));
  const Poll wait(
      loop_, {.interval = 25ms},
      [&] { return lock.try_acquire(id) || lock.holder_ignores_us(id, asked, loop_.now()); },
      [&](bool /*held*/) { settled = true; });
  loop_.run_until([&] { return settled; });
  if (!lock.try_acquire(id)) {
    return Error{cat("the server that holds ", id,
                     " does not let go. It may be suspended: resume or end it")};
  }
  // The thread's next call must still hear of the stopped work.
  auto stopped = store_.take_note(id);
  if (!stopped.empty()) store_.leave_note(id, stopped);
  return Released{true, std::move(stopped)};
}

Summary Catalog::summary_of(const protocol::Thread& thread) {
  const auto* locks = store_.locks();
  Summary summary{.id = thread.id,
                  .updated_at = thread.updated_at.value_or(0),
                  .name = quote_line(thread.name.value_or(thread.preview.value_or("")), 80),
                  .cwd = thread.cwd,
                  .tokens = tokens_in(thread.path.value_or("")),
                  .held = locks != nullptr && locks->held_elsewhere(thread.id)};
  if (const auto record = store_.read(thread.id).record) {
    summary.model = record->model;
    summary.sandbox = codex::mode_of(record->sandbox).text();
  }
  return summary;
}

}  // namespace shim::threads

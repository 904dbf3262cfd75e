#include "codex/thread/router.h"

#include "base/text.h"
#include "codex/call/pending_approvals.h"
#include "codex/messages/notification.h"

namespace shim::codex {

AppServerClient::Handlers Router::handlers() {
  return {.on_notification = std::bind_front(&Router::on_notification, this),
          .on_request = std::bind_front(&Router::on_request, this),
          .on_undecodable = std::bind_front(&Router::on_undecodable, this),
          .on_refused = [this](std::string_view method, const std::string& thread_id) {
            if (auto* listener = find(thread_id)) listener->on_refused(method);
          }};
}

ThreadListener* Router::find(std::string_view thread_id) const {
  for (const auto* listeners : {&threads_, &subagents_}) {
    if (const auto found = listeners->find(thread_id); found != listeners->end())
      return found->second;
  }
  return nullptr;
}

void Router::remove_subagents(const ThreadListener& listener) {
  std::erase_if(subagents_, [&](const auto& entry) { return entry.second == &listener; });
}

void Router::reset() {
  traces_.clear();
  notices_.reset();
}

void Router::on_notification(const protocol::Notification& notification) {
  const auto thread_id = thread_id_of(notification);
  if (!traces_.contains(thread_id)) {
    if (auto* listener = find(thread_id)) return notify(*listener, notification);
    // An unknown thread matters only once it starts a turn.
    if (!std::holds_alternative<protocol::TurnStartedNotification>(notification)) {
      if (thread_id.empty()) notices_.take(notification);
      return;
    }
  }
  deliver(std::string(thread_id), [this, notification](ThreadListener* listener) {
    if (listener != nullptr) notify(*listener, notification);
  });
}

void Router::notify(ThreadListener& listener, const protocol::Notification& notification) {
  // Only a spawn names a sub-agent of this thread. Other tools may name any thread at all.
  const auto* call = completed_item<protocol::ThreadItem::CollabAgentToolCall>(notification);
  if (call != nullptr && call->tool == protocol::CollabAgentTool::kSpawnAgent) {
    for (const auto& subagent : call->receiver_thread_ids) adopt(listener, subagent);
  }
  listener.on_notification(notification);
}

void Router::on_request(protocol::ServerRequest request, rpc::Reply reply) {
  if (server_.client() == nullptr) return decline(request, std::move(reply));
  const std::string thread_id(thread_id_of(request));
  deliver(thread_id,
          [request = std::move(request),
           shared = std::make_shared<rpc::Reply>(std::move(reply))](ThreadListener* listener) {
            if (listener == nullptr) return decline(request, std::move(*shared));
            listener->on_request(request, std::move(*shared));
          });
}

void Router::on_undecodable(std::string_view method, const std::string& thread_id,
                            const Error& error) {
  const Failure failure = drift(cat("Codex's ", method, " cannot be read: ", error.message));
  if (const auto own = threads_.find(thread_id); own != threads_.end()) {
    own->second->on_undecodable(method, failure);
  } else if (thread_id.empty() && method == protocol::method::TurnCompleted::kName) {
    // Some turn has ended, and nothing says which.
    server_.stop(failure);
  }
}

bool Router::adopt(ThreadListener& listener, const std::string& subagent_id) {
  if (!listener.adopt(subagent_id)) return false;
  subagents_[subagent_id] = &listener;
  return true;
}

void Router::deliver(const std::string& thread_id, Delivery delivery) {
  if (const auto trace = traces_.find(thread_id); trace != traces_.end()) {
    return trace->second.deliveries.push_back(std::move(delivery));
  }
  AppServerClient* client = server_.client();
  if (auto* listener = find(thread_id); listener != nullptr || client == nullptr) {
    return delivery(listener);
  }
  Trace& trace = traces_[thread_id];
  trace.deliveries.push_back(std::move(delivery));
  trace.request =
      client->request(protocol::ThreadReadParams{thread_id}, [this, thread_id](const auto& read) {
        if (!read || !read->thread.parent_thread_id) return end_trace(thread_id);
        deliver(*read->thread.parent_thread_id,
                std::bind_front(&Router::on_parent_found, this, thread_id));
      });
}

void Router::on_parent_found(const std::string& thread_id, ThreadListener* parent) {
  AppServerClient* client = server_.client();
  // A sub-agent outlives the unload of its parent, and nobody else would stop it.
  if ((parent == nullptr || !adopt(*parent, thread_id)) && client != nullptr) {
    client->send_urgent(protocol::TurnInterruptParams{thread_id, std::string(kAnyTurn)});
    client->send_urgent(protocol::ThreadUnsubscribeParams{thread_id});
  }
  end_trace(thread_id);
}

void Router::end_trace(const std::string& thread_id) {
  const auto trace = traces_.extract(thread_id);
  for (const auto& delivery : trace.mapped().deliveries) delivery(find(trace.key()));
}

Pending Router::trace_all(AppServerClient& client, std::function<void()> done) {
  struct Search {
    std::function<void()> done;
    std::size_t left = 1;
    Pending listing;
  };
  const auto search = std::make_shared<Search>(Search{std::move(done)});
  const auto count_down = [wanted = std::weak_ptr(search)](ThreadListener* /*owner*/) {
    if (const auto still = wanted.lock(); still && --still->left == 0) still->done();
  };
  search->listing = client.request(protocol::ThreadLoadedListParams{},
                                   [this, &left = search->left, count_down](const auto& loaded) {
                                     if (loaded) {
                                       left += loaded->data.size();
                                       for (const auto& id : loaded->data) deliver(id, count_down);
                                     }
                                     count_down(nullptr);
                                   });
  return search;
}

}  // namespace shim::codex

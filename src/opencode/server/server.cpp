#include "opencode/server/server.h"

#include <algorithm>

#include "rpc/peer.h"

namespace shim::opencode {
namespace {

constexpr Duration kProjectLoadLimit = 2min;

/// 2.x answers 503 after it has waited 5 s for the plugins, which go on loading.
void await_models(const ServerPtr& server, const std::shared_ptr<Catalog>& catalog,
                  const Done<>& done) {
  const auto attempt = [server, catalog](const Done<bool>& next) {
    server->dialect().models([catalog, next](OrFailure<std::vector<Model>> models) {
      if (!models) return models.error().http_status == 503 ? next(false) : next(models.error());
      catalog->models = std::move(*models);
      next(true);
    });
  };
  poll_until(
      server->loop(), {100ms, kProjectLoadLimit}, attempt, then(done, [done](bool loaded) {
        if (loaded) return done({});
        done(Failure{ErrorCode::kTimeout,
                     "OpenCode has not loaded the project and its plugins after two minutes."});
      }));
}

void read_catalog(const ServerPtr& server, const std::shared_ptr<Catalog>& catalog,
                  const Done<>& done) {
  const Dialect& dialect = server->dialect();
  // The list of models waits for the project to load. Before that, the other answers are partial.
  const auto rest = [server, catalog, done, &dialect] {
    in_parallel(
        {[&](const Done<>& next) { dialect.default_model(into(catalog->default_model, next)); },
         [&](const Done<>& next) { dialect.agents(into(catalog->agents, next)); },
         [&](const Done<>& next) { dialect.user_rules(into(catalog->user_rules, next)); }},
        then(done, [catalog, done] {
          const Agent* agent = catalog->default_agent();
          if (agent != nullptr && !agent->model.empty()) catalog->default_model = agent->model;
          done({});
        }));
  };
  await_models(server, catalog, then(done, rest));
}

}  // namespace

Server::Server(os::EventLoop& loop, const Records& records, ServerRecord record)
    : record_(std::move(record)),
      api_(loop, record_.endpoint),
      dialect_(record_.major_version == 1
                   ? make_dialect_v1(api_, record_.log, records.answered_requests())
                   : make_dialect_v2(api_)),
      events_(dialect_->events()) {}

void Server::catalog(Duration age, const Done<CatalogPtr>& done) {
  if (catalog_ && api_.loop().now() - catalog_read_ < age) return done(catalog_);
  const auto fresh = std::make_shared<Catalog>();
  read_catalog(shared_from_this(), fresh, then(done, [self = shared_from_this(), fresh, done] {
                 self->catalog_ = fresh;
                 self->catalog_read_ = self->api_.loop().now();
                 done(self->catalog_);
               }));
}

void Server::root_of(const std::string& session, const Done<std::string>& done) {
  if (const auto known = roots_.find(session); known != roots_.end()) return done(known->second);
  const auto self = shared_from_this();
  const Done<std::string> remember = then(
      done, [self, session, done](const std::string& root) { done(self->roots_[session] = root); });
  dialect_->session(session, then(done, [self, session, remember](const auto& found) {
                      if (!found || found->parent_id.empty()) return remember(session);
                      self->root_of(found->parent_id, remember);
                    }));
}

void Server::activity(const Done<Activity>& done) {
  dialect_->active(
      HttpRequest().limit,
      then(done, [self = shared_from_this(), done](const std::set<std::string>& ids) {
        const auto activity = std::make_shared<Activity>();
        std::vector<Step> steps;
        steps.reserve(ids.size());
        for (const auto& id : ids) {
          steps.emplace_back(
              [&](const Done<>& next) { self->root_of(id, into((*activity)[id], next)); });
        }
        in_parallel(steps, then(done, [activity, done] { done(std::move(*activity)); }));
      }));
}

Server::Subscription Server::on_change(OnChange action) {
  auto subscription = std::make_shared<OnChange>(std::move(action));
  std::erase_if(subscribers_, [](const auto& subscriber) { return subscriber.expired(); });
  subscribers_.push_back(subscription);
  return subscription;
}

void Server::listen() {
  if (std::exchange(listening_, true)) return;
  HttpRequest stream{"GET", events_.target};
  const auto lines = std::make_shared<rpc::Framer>(
      rpc::kUnlimited,
      rpc::Framer::Handlers{.on_line = std::bind_front(&Server::on_event, shared_from_this())});
  stream.on_body = std::bind_front(&rpc::Framer::feed, lines);
  exchange(api_.loop(), record_.endpoint, std::move(stream),
           [self = shared_from_this()](const auto& /*end*/) { self->listening_ = false; });
}

void Server::on_event(std::string_view line) {
  constexpr std::string_view kData = "data:";
  const auto event =
      line.starts_with(kData) ? parse_json(line.substr(kData.size())) : json::value();
  if (!event) return;
  dialect_->on_event(*event);
  std::string ignored;
  const Field fields(*event, ignored);
  const std::string type = fields["type"].text();
  const bool ends = std::ranges::count(events_.ends, type) > 0;
  if (!ends && std::ranges::count(events_.asks, type) == 0) return;
  const std::string ended = ends ? fields[events_.payload]["sessionID"].text() : "";
  for (const auto& subscriber : std::vector(subscribers_)) {
    if (const auto action = subscriber.lock()) (*action)(ended);
  }
}

bool is_busy(const Server::Activity& activity, const std::string& session) {
  return std::ranges::any_of(activity, [&](const auto& one) { return one.second == session; });
}

}  // namespace shim::opencode

#pragma once

#include <memory>
#include <optional>
#include <set>

#include "opencode/api/api.h"
#include "opencode/api/types.h"
#include "opencode/policy/minimum_policy.h"
#include "os/record_store.h"

namespace shim::opencode {

/// How a session is to run.
struct SessionSetup {
  Model model;
  std::string agent;
  Rules rules;
};

struct Prompt {
  /// We choose the message's id, so that it is on record before the prompt is sent.
  std::string id;
  std::string text;
};

/// The HTTP API of one major version of OpenCode. No call needs the object to outlive it.
class Dialect {
public:
  using Id = const std::string&;

  /// Where the server reports what happens, and the types of the events that may end a wait.
  struct Events {
    std::string target;
    std::vector<std::string_view> ends;
    std::vector<std::string_view> asks;
    /// The member of an event that holds its `sessionID`.
    std::string_view payload;
  };

  virtual ~Dialect() = default;

  virtual MinimumPolicy minimum_policy() const = 0;
  virtual Events events() const = 0;
  /// Is called with every event of the server's stream.
  virtual void on_event(const json::value& /*event*/) {}
  /// The reply to the prompt, once, if the events showed it whole and as the turn's only one.
  virtual std::optional<Message> streamed_reply(Id /*prompt*/) const { return std::nullopt; }

  virtual void models(Done<std::vector<Model>> done) const = 0;
  /// Gives the config's model as `provider/model`, or an empty name if it has none.
  virtual void default_model(Done<std::string> done) const = 0;
  /// The default agent comes first.
  virtual void agents(Done<std::vector<Agent>> done) const = 0;
  virtual void user_rules(Done<UserRules> done) const = 0;

  virtual void create(const SessionSetup& setup, Done<std::string> done) const = 0;
  /// Changes the session's rules, model and agent where they differ from `setup`.
  virtual void adjust(const Session& session, const SessionSetup& setup, Done<> done) const = 0;
  virtual void session(Id session, Done<std::optional<Session>> done) const = 0;
  virtual void children(Id session, Done<std::vector<Session>> done) const = 0;
  /// Deletes a session with its children. A session that is already gone is no error.
  virtual void remove(Id session, Done<> done) const = 0;

  /// Starts a summary, and is done as soon as a prompt would queue behind it.
  virtual void summarise(Id session, const Model& model, Done<> done) const = 0;
  /// Deletes a message of a summary that never finished.
  virtual void withdraw_summary(Id session, Id message, Done<> done) const = 0;
  virtual void prompt(Id session, const SessionSetup& setup, const Prompt& prompt,
                      Done<> done) const = 0;
  /// Waits until `abort` can stop the turn of a prompt that was sent at `sent_at`.
  virtual void await_abortable(Id session, Timestamp sent_at, Done<> done) const = 0;
  /// Stops the session's turn, and whatever the session has queued or left running.
  virtual void abort(Id session, Done<> done) const = 0;

  /// The sessions that work or wait for an answer.
  virtual void active(Duration limit, Done<std::set<std::string>> done) const = 0;
  /// Why the model call is being tried again; empty if it is not.
  virtual void retry_reason(Id session, Done<std::string> done) const = 0;
  /// Gives the session's last `count` messages, oldest first, or none if the session is gone.
  virtual void messages(Id session, int count,
                        Done<std::optional<std::vector<Message>>> done) const = 0;
  virtual void message(Id session, Id message, Done<std::optional<Message>> done) const = 0;

  virtual void permissions(Done<std::vector<Permission>> done) const = 0;
  /// After a rejection with a `reason` the model goes on; one with none may end its turn.
  /// A request that is gone is no error.
  virtual void respond(const Permission& request, Response response, std::string_view reason,
                       Done<> done) const = 0;
  /// Tells the model, for each open question, that nobody can answer.
  virtual void dismiss_questions(Done<> done) const = 0;
};

/// `log` is what the server prints, and `answered` a place for the ids of answered requests.
std::unique_ptr<Dialect> make_dialect_v1(const Api& api, const std::filesystem::path& log,
                                         const os::RecordStore& answered);
std::unique_ptr<Dialect> make_dialect_v2(const Api& api);

}  // namespace shim::opencode

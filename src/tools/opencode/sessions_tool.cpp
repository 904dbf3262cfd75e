#include "opencode/tasks/cancel.h"
#include "opencode/tasks/sessions.h"
#include "tools/opencode/results.h"
#include "tools/opencode/toolset.h"

namespace shim::tools::opencode {
namespace {

struct SessionArguments;
using SessionAction = void (*)(Project&, const SessionArguments&, const mcp::CallPtr&);

struct SessionArguments {
  SessionAction action = nullptr;
  std::optional<std::string> session_id;
  std::string permission_id;
  std::optional<Response> response;
};

json::object deleted(const std::vector<std::string>& ids) { return {{"deleted", encoded(ids)}}; }

void list(Project& project, const SessionArguments& /*args*/, const mcp::CallPtr& call) {
  list_sessions(project, answer(call, sessions_json));
}

void cancel(Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
  const std::string id = args.session_id.value_or("");
  if (refuse_if_missing(*call, "sessionId", !id.empty())) return;
  cancel_session(project, id, answer(call, std::bind_front(task_json, project.state_folder)));
}

void delete_one(Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
  const std::string id = args.session_id.value_or("");
  if (refuse_if_missing(*call, "sessionId", !id.empty())) return;
  delete_session(project, id, answer(call, [id](std::monostate) { return deleted({id}); }));
}

void cleanup(Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
  if (args.session_id) {
    return call->finish(mcp::ToolResult::failure(
        "`cleanup` takes no `sessionId`: it deletes every old session. Use `delete` for one.",
        mcp::kBadArguments));
  }
  clean_up(project, answer(call, deleted));
}

void permissions(Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
  list_approvals(project, args.session_id, answer(call, [](const Approvals& approvals) {
                   return json::object{{"permissions", permissions_json(approvals)}};
                 }));
}

void respond_permission(Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
  if (refuse_if_missing(*call, "permissionId", !args.permission_id.empty())) return;
  if (refuse_if_missing(*call, "response", args.response.has_value())) return;
  respond(project, args.permission_id, args.response.value_or(Response::kReject),
          answer(call, [&project](const Answered& answered) {
            const Approval& approval = answered.approval;
            json::object result{{"permissionId", approval.request.id},
                                {"response", name_of(answered.response)},
                                {"sessionId", approval.session_id}};
            const auto session = project.records.session(approval.session_id);
            if (session) result["taskId"] = session->task_id;
            if (!answered.warning.empty())
              result["warnings"].emplace_array().emplace_back(answered.warning);
            return result;
          }));
}

void shutdown_server(Project& project, const SessionArguments& /*args*/, const mcp::CallPtr& call) {
  shut_down(project, answer(call, [](bool stopped) { return json::object{{"stopped", stopped}}; }));
}

}  // namespace

mcp::Tool sessions_tool(const OpenProject& open) {
  const auto actions = mcp::one_of<SessionAction>({{"list", list},
                                                   {"cancel", cancel},
                                                   {"delete", delete_one},
                                                   {"cleanup", cleanup},
                                                   {"permissions", permissions},
                                                   {"respond_permission", respond_permission},
                                                   {"shutdown_server", shutdown_server}});
  mcp::Choices<Response> responses;
  for (const Response one : {Response::kOnce, Response::kAlways, Response::kReject}) {
    responses.emplace_back(name_of(one), one);
  }
  return in_project(
      {.name = "opencode_sessions",
       .title = "OpenCode sessions and approvals",
       .description =
           "Manages the OpenCode sessions that these tools made in this project, and their "
           "approvals. `permissions` lists the pending requests, and `respond_permission` answers "
           "one. `always` also allows the request's `always` patterns, which may be broad, for the "
           "rest of that session. `cleanup` deletes long unused "
           "sessions. `shutdown_server` stops the project's OpenCode server if it is idle.",
       .aliases = {"opencode.sessions"}},
      mcp::Arguments<SessionArguments>()
          .required("action", &SessionArguments::action, actions, "What to do.")
          .optional("sessionId", &SessionArguments::session_id, mcp::word(),
                    "For `cancel` and `delete`; narrows `permissions`.")
          .optional("permissionId", &SessionArguments::permission_id, mcp::word(),
                    "For `respond_permission`: the request's `id`.")
          .optional("response", &SessionArguments::response, mcp::one_of(responses),
                    "For `respond_permission`. After `reject`, the task goes on without it."),
      open, [](Project& project, const SessionArguments& args, const mcp::CallPtr& call) {
        args.action(project, args, call);
      });
}

}  // namespace shim::tools::opencode

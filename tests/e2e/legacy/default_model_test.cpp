// Codex's default model has other tools than an unknown one: it writes code that calls them.

#include "support/scenario.h"

namespace shim::test {
namespace {

struct DefaultModel : Scenario {
  DefaultModel() {
    const std::string config = file_text(home.config_file);
    write_file(home.config_file, config.substr(config.find("model_provider =")));
  }

  /// The model gives these responses in this order.
  void respond(std::vector<script::Script> responses) {
    model.otherwise([responses = std::move(responses), next = std::size_t{0}](
                        const ModelRequest&) mutable { return responses.at(next++); });
  }

  static script::RawItem code(std::string_view text) {
    return {{{"type", "custom_tool_call"},
             {"call_id", cat("call-", text.size())},
             {"name", "exec"},
             {"namespace", "functions"},
             {"input", text}}};
  }
};

BOOST_FIXTURE_TEST_SUITE(default_model, DefaultModel)

BOOST_AUTO_TEST_CASE(its_code_stays_in_the_sandbox_and_its_patches_are_listed) {
  respond(
      {{code(cat("await tools.exec_command({login: false, cmd: 'touch inside ",
                 (outside / "beyond").string(), "'})"))},
       {code(
           R"(await tools.apply_patch("*** Begin Patch\n*** Add File: new\n+a\n*** End Patch"))")},
       {script::Say{"done"}}});
  const auto result =
      codex({{"prompt", "work"}, {"sandbox", "workspace-write"}, {"approval-policy", "never"}});
  BOOST_TEST(result.text() == "done");
  BOOST_TEST(result.field("model") != "mock-model");
  BOOST_TEST(join(result.list("changedFiles"), " ") == (project / "new").string());
  BOOST_TEST(os::path_exists(project / "inside"));
  BOOST_TEST(!os::path_exists(outside / "beyond"));
}

BOOST_AUTO_TEST_CASE(a_question_that_it_does_not_wait_on_reaches_the_caller_beside_the_answer) {
  const script::Call question{
      "request_user_input_async",
      json_object(R"({"questions": [{"title": "Which one?", "options": ["Red", "Blue"]}]})"),
      "functions"};
  respond({{question}, {script::Say{"I asked above", "commentary"}}});
  const auto result = codex({{"prompt", "choose"}});
  BOOST_TEST(result.text() == "I asked above");
  BOOST_TEST(has(result.list("warnings"), "Which one?"));
  BOOST_TEST(has(result.list("warnings"), "Blue"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace shim::test

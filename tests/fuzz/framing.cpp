// Bytes from an MCP client. However they are cut up, the same valid lines must come back.

#include "base/utf8.h"
#include "fuzz/target.h"
#include "mcp/server.h"
#include "support/line_recorder.h"
#include "support/manual_clock.h"

namespace shim::test {
namespace {

struct Sample {
  std::string text;
  double number = 0;
  std::vector<std::string> list;
  json::object table;
};

mcp::Tool asking_tool(std::vector<mcp::Call::Question>& questions) {
  const auto arguments = mcp::Arguments<Sample>()
                             .required("text", &Sample::text, mcp::text(), "")
                             .optional("number", &Sample::number, mcp::number(0, 9), "")
                             .optional("list", &Sample::list, mcp::text_list(), "")
                             .optional("table", &Sample::table, mcp::object(), "");
  return mcp::with_arguments(
      {.name = "t"}, arguments, [&](const Sample& args, const mcp::CallPtr& call) {
        call->progress(args.text);
        questions.push_back(call->ask(
            {{"message", args.text}},
            [call, args](const auto& /*answer*/) { call->finish({.texts = {args.text}}); }));
      });
}

std::vector<std::string> served(std::string_view input, std::size_t piece) {
  ManualClock clock;
  LineRecorder wire;
  std::vector<mcp::Call::Question> questions;
  mcp::Server server(clock, wire, {asking_tool(questions)},
                     {.discover = true, .random_token = [] { return "handle"; }});
  for (std::string_view line : split(input, '\n')) {
    for (; !line.empty(); line.remove_prefix(std::min(piece, line.size()))) {
      server.receive(line.substr(0, piece));
    }
    server.receive("\n");
    clock.advance(1s);
  }
  server.end_input();
  clock.advance(1s);
  require(server.idle());
  return wire.lines;
}

}  // namespace

void fuzz(std::string_view input) {
  const auto lines = served(input, input.size() + 1);
  require(lines == served(input, 3));
  for (const auto& line : lines) require(utf8::is_valid(line) && parse_json(line));
}

}  // namespace shim::test

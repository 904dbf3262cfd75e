#include "code.h"

namespace shim::codegen {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kIndent = 2;

}  // namespace

void Code::add_line(std::string_view line) {
  // A blank line only ever separates two things.
  if (line.empty() && (text_.ends_with("\n\n") || text_.ends_with("{\n"))) return;
  if (!line.empty()) text_.append(depth_ * kIndent, ' ');
  text_ += line;
  text_ += '\n';
}

void Code::close(std::string_view after) {
  if (text_.ends_with("\n\n")) text_.pop_back();
  --depth_;
  if (text_.ends_with("{\n")) {
    text_.pop_back();
    text_ += cat("}", after, "\n");
  } else {
    line("}", after);
  }
  line();
}

void Code::list(std::string_view head, const std::vector<std::string>& items,
                std::string_view separator, std::string_view tail) {
  const std::string whole = cat(head, join(items, separator), tail);
  if (depth_ * kIndent + whole.size() <= kColumns) return add_line(whole);
  const std::string line_break = cat("\n", std::string((depth_ + 2) * kIndent, ' '));
  const auto line_end = separator.substr(0, separator.find_last_not_of(' ') + 1);
  // After a keyword the first item stays put; after a bracket or a name it starts a line.
  line(head, head.ends_with(' ') ? "" : line_break, join(items, cat(line_end, line_break)), tail);
}

}  // namespace shim::codegen

#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace shim::codegen {

/// Source text, written a line at a time.
class Code {
public:
  template <class... Pieces>
  void line(const Pieces&... pieces) {
    add_line(cat(pieces...));
  }

  /// Writes a line that ends in ` {`, and indents what follows until `close`.
  template <class... Pieces>
  void open(const Pieces&... pieces) {
    line(pieces..., " {");
    ++depth_;
  }

  void close(std::string_view after = "");

  /// Writes `head`, the items and `tail`: on one line if they fit, else an item a line.
  void list(std::string_view head, const std::vector<std::string>& items,
            std::string_view separator, std::string_view tail);

  const std::string& text() const { return text_; }

private:
  void add_line(std::string_view line);

  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace shim::codegen

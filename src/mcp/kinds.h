#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"

// The kinds of value that a tool argument can hold. Each gives its own schema and reads a value as
// callers really send it. An error continues the sentence "The argument `name` ...".
namespace shim::mcp {

template <class T>
struct Kind {
  json::object schema;
  std::function<Result<T>(const json::value&)> read;
  /// Whether a string of white space alone counts as no argument.
  bool blank_is_absent = true;

  /// This kind, with a further check or conversion: `convert` takes a T and gives a Result<U>.
  template <class U, class Convert>
  Kind<U> then(Convert convert) const {
    return {schema,
            [first = read, convert](const json::value& value) -> Result<U> {
              auto step = first(value);
              if (!step) return step.error();
              return convert(std::move(*step));
            },
            blank_is_absent};
  }
};

/// A string, exactly as sent.
Kind<std::string> text();

/// A string as sent, except that a blank one counts as absent.
Kind<std::string> some_text();

/// A name or an id: a string without the white space around it.
Kind<std::string> word();

/// True or false, also as a string.
Kind<bool> flag();

/// A number within these bounds, also as a string.
Kind<double> number(double least, double most);
Kind<std::int64_t> integer(std::int64_t least, std::int64_t most);

/// An array of strings, less the blank ones. A lone string counts as a list of one.
Kind<std::vector<std::string>> text_list(std::size_t least = 0);

/// An object, or a string that holds one.
Kind<json::object> object();

/// The position of the value in `names`, in any letter case. The schema shows the first `listed`.
Kind<std::size_t> position_in(std::vector<std::string_view> names, std::size_t listed);

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

/// One of a few names. Those in `unlisted` are accepted, but not shown in the schema.
template <class T>
Kind<T> one_of(Choices<T> choices, const Choices<T>& unlisted = {}) {
  const std::size_t listed = choices.size();
  choices.insert(choices.end(), unlisted.begin(), unlisted.end());
  std::vector<std::string_view> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  return position_in(std::move(names), listed).template then<T>([choices](std::size_t position) {
    return choices[position].second;
  });
}

}  // namespace shim::mcp

#pragma once

#include <boost/system/result.hpp>
#include <string>

namespace shim {

/// An expected failure, worded for the person who will read it.
struct Error {
  std::string message;
};

/// A value or the reason for its absence. Test it, then use `*result` or `result.error()`.
template <class T = void, class E = Error>
using Result = boost::system::result<T, E>;

}  // namespace shim

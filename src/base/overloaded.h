#pragma once

namespace shim {

/// Joins lambdas into one visitor for std::visit.
template <class... Arms>
struct Overloaded : Arms... {
  using Arms::operator()...;
};

template <class... Arms>
Overloaded(Arms...) -> Overloaded<Arms...>;

}  // namespace shim

#pragma once

#include <memory>
#include <utility>

namespace shim {

/// A member that lets an object hand out callbacks which do nothing once the object is gone.
class Lifetime {
public:
  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime() = default;

  template <class Callback>
  auto guard(Callback callback) const {
    return [alive = std::weak_ptr(token_), callback = std::move(callback)](auto&&... args) mutable {
      if (!alive.expired()) callback(std::forward<decltype(args)>(args)...);
    };
  }

private:
  std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

}  // namespace shim

#pragma once

#include <array>
#include <string_view>

namespace shim::schema {

/// Whether we send a message or receive it.
enum class Direction { kSent, kReceived };

/// One of the four kinds of message that carry a method.
struct Channel {
  /// The schema's union of its messages.
  std::string_view definition;
  /// The manifest's list of its methods.
  std::string_view section;
  Direction params;
  bool answered;

  Direction response() const {
    return params == Direction::kSent ? Direction::kReceived : Direction::kSent;
  }
};

inline constexpr Channel kRequests{"ClientRequest", "requests", Direction::kSent, true};
inline constexpr Channel kClientNotifications{"ClientNotification", "clientNotifications",
                                              Direction::kSent, false};
inline constexpr Channel kNotifications{"ServerNotification", "notifications", Direction::kReceived,
                                        false};
inline constexpr Channel kServerRequests{"ServerRequest", "serverRequests", Direction::kReceived,
                                         true};

inline constexpr std::array kChannels = {&kRequests, &kClientNotifications, &kNotifications,
                                         &kServerRequests};

}  // namespace shim::schema

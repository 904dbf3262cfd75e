#include "os/event_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

namespace shim::os {

EventLoop::EventLoop() : io_(std::make_unique<boost::asio::io_context>(1)) {}

EventLoop::~EventLoop() = default;

void EventLoop::post(std::function<void()> action) { boost::asio::post(*io_, std::move(action)); }

SignalWatch EventLoop::on_stop_signal(std::function<void(int signal)> action) {
  auto signals = std::make_shared<boost::asio::signal_set>(*io_, SIGINT, SIGTERM);
  signals->async_wait(
      [action = std::move(action), watch = std::weak_ptr(signals)](auto failure, int signal) {
        if (!failure && !watch.expired()) action(signal);
      });
  return signals;
}

bool EventLoop::run_until(const std::function<bool()>& done, std::optional<Duration> limit) {
  const auto keep_running = boost::asio::make_work_guard(*io_);
  io_->restart();
  bool expired = false;
  const Timer deadline = limit ? after(*limit, [&] { expired = true; }) : Timer();
  while (!done()) {
    if (expired) return false;
    const auto due = next_due();
    if (!due) {
      io_->run_one();
    } else if (*due > now()) {
      io_->run_one_until(*due);
    } else {
      // Timers and I/O take turns, so that neither starves the other.
      io_->poll_one();
      if (!done()) run_one_due(now());
    }
  }
  return true;
}

}  // namespace shim::os

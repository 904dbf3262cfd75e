#include "rpc/reply.h"

#include <utility>

namespace shim::rpc {

Reply::Reply(Reply&& other) noexcept
    : id_(std::move(other.id_)), sink_(std::exchange(other.sink_, nullptr)) {}

Reply::~Reply() {
  if (sink_) settle(Fault{Fault::kInternal, "The request was not handled."});
}

void Reply::settle(std::optional<Answer> answer) {
  if (const Sink sink = std::exchange(sink_, nullptr)) sink(id_, std::move(answer));
}

}  // namespace shim::rpc

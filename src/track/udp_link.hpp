#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "oriel/result.hpp"

namespace oriel {

/// One end of a stream of datagrams. An address is `[HOST:]PORT`, and the host is loopback unless it is
/// given. `protocol` is for messages.
class UdpLink {
 public:
  /// With port 0 the system chooses one.
  [[nodiscard]] static Result<UdpLink> listen_on(std::string_view address, std::string_view protocol);
  [[nodiscard]] static Result<UdpLink> send_to(std::string_view address, std::string_view protocol);

  /// In numbers, with the port.
  [[nodiscard]] std::string address() const;

  /// Hands over the packets that have come since the last call, waiting up to `patience` for one.
  void receive(std::chrono::milliseconds patience, const std::function<void(std::string_view packet)>& take);

  /// Never waits. Like any datagram, it may be lost.
  void send(std::string_view packet);

 private:
  struct Socket;
  [[nodiscard]] static Result<UdpLink> open(std::string_view address, std::string_view protocol, bool listen);

  std::shared_ptr<Socket> socket_;
};

}  // namespace oriel

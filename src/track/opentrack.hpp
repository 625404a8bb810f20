#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "oriel/result.hpp"
#include "view/camera.hpp"

// opentrack's "UDP over network": six little-endian doubles. They are x, y and z in centimetres from a pose
// of rest, with +x to the viewer's left, then three angles, which Oriel ignores and sends as zero.

namespace oriel {

using OpentrackPacket = std::array<char, 48>;

/// `offset_m` is along the screen's axes.
[[nodiscard]] OpentrackPacket encode_opentrack(vec3 offset_m);

/// Nothing for a packet that is short, not finite, or farther off than any room allows.
[[nodiscard]] std::optional<vec3> decode_opentrack(std::span<const char> packet);

/// One end of such a link. An address is `[HOST:]PORT`, and the host is loopback unless it is given.
class OpentrackLink {
 public:
  static constexpr std::string_view usual_port = "4242";

  /// With port 0 the system chooses one.
  [[nodiscard]] static Result<OpentrackLink> listen_on(std::string_view address);
  [[nodiscard]] static Result<OpentrackLink> send_to(std::string_view address);

  /// In numbers, with the port.
  [[nodiscard]] std::string address() const;

  /// The newest good packet that has come since the last call, waiting up to `patience` for one.
  [[nodiscard]] std::optional<vec3> receive(std::chrono::milliseconds patience);

  /// What was wrong with the packets that `receive` has dropped since the last call, if it dropped any.
  [[nodiscard]] std::optional<std::string> take_fault();

  /// Never waits. Like any datagram, it may be lost.
  void send(vec3 offset_m);

 private:
  struct Socket;
  [[nodiscard]] static Result<OpentrackLink> open(std::string_view address, bool listen);

  std::shared_ptr<Socket> socket_;
};

}  // namespace oriel

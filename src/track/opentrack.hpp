#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "track/profile.hpp"
#include "track/udp_link.hpp"

// opentrack's "UDP over network": six little-endian doubles. They are x, y and z in centimetres from a pose
// of rest, with +x to the viewer's left, then yaw, pitch and roll in degrees, which Oriel sends as zero.

namespace oriel {

using OpentrackPacket = std::array<char, 48>;

/// `offset_m` is along the screen's axes.
[[nodiscard]] OpentrackPacket encode_opentrack(vec3 offset_m);

struct OpentrackPose {
  vec3 offset_m;  ///< Along the camera's axes.
  Look head;
};

/// Nothing for a packet that is short, not finite, or farther off than any room allows.
[[nodiscard]] std::optional<OpentrackPose> decode_opentrack(std::span<const char> packet);

/// In the screen's frame. The pose of rest is the viewing distance along the camera's axis, or before the
/// screen's centre if the camera has no place or angle of its own.
[[nodiscard]] vec3 opentrack_place_m(vec3 offset_m, const Profile& profile);

/// One end of such a link. An address is as a `UdpLink`'s.
class OpentrackLink {
 public:
  static constexpr std::string_view usual_port = "4242";

  [[nodiscard]] static Result<OpentrackLink> listen_on(std::string_view address);
  [[nodiscard]] static Result<OpentrackLink> send_to(std::string_view address);

  /// In numbers, with the port.
  [[nodiscard]] std::string address() const { return link_.address(); }

  /// The newest good packet that has come since the last call, waiting up to `patience` for one.
  [[nodiscard]] std::optional<OpentrackPose> receive(std::chrono::milliseconds patience);

  /// What was wrong with the packets that `receive` has dropped since the last call, if it dropped any.
  [[nodiscard]] std::optional<std::string> take_fault();

  /// Never waits. Like any datagram, it may be lost.
  void send(vec3 offset_m);

 private:
  explicit OpentrackLink(UdpLink link) : link_(std::move(link)) {}

  UdpLink link_;
  std::optional<std::size_t> bad_packet_bytes_;
};

}  // namespace oriel

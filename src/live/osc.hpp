#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "track/udp_link.hpp"
#include "view/camera.hpp"

// Open Sound Control 1.0 over UDP (Wright, 2002).

namespace oriel {

/// Every kind of number, and true and false, is read as a float. An int is only ever sent.
using OscValue = std::variant<float, int, std::string>;

struct OscMessage {
  std::string address;
  std::vector<OscValue> values;

  bool operator==(const OscMessage&) const = default;
};

[[nodiscard]] std::string encode_osc(const OscMessage& message);

/// The messages of a packet, with those of its bundles in order; their times are not heeded. Nothing if any
/// part is malformed, or holds a value that is neither text nor a finite number.
[[nodiscard]] std::optional<std::vector<OscMessage>> decode_osc(std::string_view packet);

/// The programs that are told what happens.
class OscSender {
 public:
  /// Each address is as a `UdpLink`'s. There may be none.
  [[nodiscard]] static Result<OscSender> open(const std::vector<std::string>& addresses);

  void send(const OscMessage& message);
  /// The eye is in the room's frame. A window that hears this follows it.
  void send_viewer(bool present, std::optional<vec3> eye_m);

 private:
  std::vector<UdpLink> links_;
};

}  // namespace oriel

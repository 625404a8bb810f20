#include "track/opentrack.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/formatted.hpp"

namespace oriel {
namespace {

static_assert(std::endian::native == std::endian::little);

using OpentrackValues = std::array<double, 6>;

}  // namespace

OpentrackPacket encode_opentrack(vec3 offset_m) {
  return std::bit_cast<OpentrackPacket>(
      OpentrackValues{-100.0 * offset_m.x, 100.0 * offset_m.y, 100.0 * offset_m.z, 0, 0, 0});
}

std::optional<OpentrackPose> decode_opentrack(std::span<const char> packet) {
  OpentrackValues values{};
  if (packet.size() < sizeof values) return std::nullopt;
  std::memcpy(values.data(), packet.data(), sizeof values);
  // Round numbers in the other byte order read as subnormal ones.
  const auto is_sound = [](double value) {
    return std::abs(value) <= 100 * offset_bounds_m.most && std::fpclassify(value) != FP_SUBNORMAL;
  };
  if (!std::ranges::all_of(values, is_sound)) return std::nullopt;
  const vec3 angles_deg(values[3], values[4], values[5]);
  return OpentrackPose{.offset_m = vec3(-values[0] / 100, values[1] / 100, values[2] / 100),
                       .head = {angles_deg.x, angles_deg.y, angles_deg.z}};
}

Result<OpentrackLink> OpentrackLink::listen_on(std::string_view address) {
  ORIEL_TRY(UdpLink link, UdpLink::listen_on(address, "opentrack"));
  return OpentrackLink(std::move(link));
}

Result<OpentrackLink> OpentrackLink::send_to(std::string_view address) {
  ORIEL_TRY(UdpLink link, UdpLink::send_to(address, "opentrack"));
  return OpentrackLink(std::move(link));
}

std::optional<OpentrackPose> OpentrackLink::receive(std::chrono::milliseconds patience) {
  std::optional<OpentrackPose> newest;
  link_.receive(patience, [&](std::string_view packet) {
    if (const std::optional<OpentrackPose> pose = decode_opentrack(packet))
      newest = pose;
    else
      bad_packet_bytes_ = packet.size();
  });
  return newest;
}

std::optional<std::string> OpentrackLink::take_fault() {
  return std::exchange(bad_packet_bytes_, std::nullopt).transform([](std::size_t bytes) {
    return bytes < sizeof(OpentrackPacket)
               ? formatted("packets of {} bytes, where opentrack's have {}", bytes, sizeof(OpentrackPacket))
               : std::string("packets whose numbers are no place in a room");
  });
}

void OpentrackLink::send(vec3 offset_m) {
  const OpentrackPacket packet = encode_opentrack(offset_m);
  link_.send({packet.data(), packet.size()});
}

vec3 opentrack_place_m(vec3 offset_m, const Profile& profile) {
  const Webcam& camera = profile.camera;
  const vec3 ahead_m = offset_m + vec3(0, 0, profile.viewing_distance_m);
  if (camera == Webcam{.fov_deg = camera.fov_deg}) return ahead_m;
  return camera_position_m(profile) + screen_from_camera(camera) * ahead_m;
}

}  // namespace oriel

#include "track/opentrack.hpp"

#include <bit>
#include <limits>

#include "track/poses.hpp"

namespace oriel::test {
namespace {

using namespace std::chrono_literals;

OpentrackPacket packet_of(std::array<double, 6> values) { return std::bit_cast<OpentrackPacket>(values); }

TEST(Opentrack, CountsCentimetresWithXToTheViewersLeft) {
  const OpentrackPacket packet = packet_of({25, 50, -12.5, 0, 0, 0});
  EXPECT_TRUE(is_near(decode_opentrack(packet).value().offset_m, {-0.25, 0.5, -0.125}));
  EXPECT_EQ(encode_opentrack({-0.25, 0.5, -0.125}), packet);
}

TEST(Opentrack, APlaceCountsFromTheCameraOnceThatHasAPose) {
  EXPECT_TRUE(is_near(opentrack_place_m({0.1, 0, 0}, {.viewing_distance_m = 1}), {0.1, 0, 1}));
  // A camera on the left wall, which looks across the room.
  const Profile aside{.camera = {.offset_m = vec3(-1, 0, 0.6), .pan_deg = 90}, .viewing_distance_m = 1};
  EXPECT_TRUE(is_near(opentrack_place_m({0, 0, 0}, aside), {0, 0, 0.6}));
  EXPECT_TRUE(is_near(opentrack_place_m({0.1, 0.05, 0.2}, aside), {0.2, 0.05, 0.5}));
}

TEST(Opentrack, DropsShortAndWildPackets) {
  const OpentrackPacket good = packet_of({1, 2, 3, 4, 5, 6});
  for (std::size_t size = 0; size < good.size(); ++size) EXPECT_FALSE(decode_opentrack({good.data(), size}));
  using Limits = std::numeric_limits<double>;
  for (const double wild : {Limits::quiet_NaN(), Limits::infinity(), -Limits::max()})
    for (int i = 0; i < 6; ++i) {
      std::array<double, 6> values{};
      values[i] = wild;
      EXPECT_FALSE(decode_opentrack(packet_of(values)));
    }
}

TEST(Opentrack, ListensOnLoopbackAndKeepsTheNewestOfABurst) {
  OpentrackLink in = OpentrackLink::listen_on("0").value();
  ASSERT_THAT(in.address(), testing::StartsWith("127.0.0.1:"));
  EXPECT_FALSE(in.receive(1ms));
  EXPECT_EQ(OpentrackLink::listen_on(in.address()).error().code, Errc::io_failed);

  OpentrackLink out = OpentrackLink::send_to(in.address()).value();
  for (int i = 1; i <= 100; ++i) out.send({0, 0, 0.01 * i});
  out.send({NAN, 0, 0});
  EXPECT_TRUE(is_near(in.receive(5s).value().offset_m, {0, 0, 1}));
  EXPECT_FALSE(in.receive(1ms));
}

TEST(Opentrack, RefusesWhatIsNoAddress) {
  for (const char* address : {"", "port", "70000", "-1", "127.0.0.1", "127.0.0.1:", ":80", "0"})
    EXPECT_EQ(OpentrackLink::send_to(address).error().code, Errc::bad_option) << address;
}

}  // namespace
}  // namespace oriel::test

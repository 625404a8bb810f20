#include <gtest/gtest.h>

#include <random>

#include "logic/remote.hpp"

namespace oriel::viewer {
namespace {

using namespace std::string_literals;

std::string bundle_of(const std::string& element) {
  return "#bundle\0"s + std::string(11, '\0') + static_cast<char>(element.size()) + element;
}

TEST(Osc, IsBigEndianAndPaddedToWords) {
  const std::string packet = "/abc\0\0\0\0,fis\0\0\0\0\x43\xdc\0\0\xff\xff\xff\xfehi\0\0"s;
  EXPECT_EQ(encode_osc({"/abc", {440.0f, -2, "hi"}}), packet);
  const std::vector<OscMessage> read{{"/abc", {440.0f, -2.0f, "hi"}}};
  EXPECT_EQ(decode_osc(packet), read);
  EXPECT_EQ(decode_osc(bundle_of(bundle_of(packet))), read);
  for (std::size_t size = 0; size < packet.size(); ++size)
    EXPECT_EQ(decode_osc(packet.substr(0, size)).has_value(), size == 8) << size;
}

TEST(Osc, DropsWhatIsNotFiniteOrIsNestedWithoutEnd) {
  for (const float wild : {NAN, INFINITY}) EXPECT_FALSE(decode_osc(encode_osc({"/a", {wild}})));
  std::string packet = encode_osc({"/a", {}});
  for (int depth = 0; depth < 10; ++depth) packet = bundle_of(packet);
  EXPECT_FALSE(decode_osc(packet));
}

class RemoteTest : public testing::Test {
 public:
  Result<> send(const OscMessage& message) { return remote.obey(message, settings, scenes); }

  Remote remote = Remote::open({}, {}).value();
  Settings settings;
  SceneSwitcher scenes{{.inputs = {"missing.png"}}, {64, 48}};
};

TEST_F(RemoteTest, SettingsAreReadByTheTableOfOptions) {
  for (const OscMessage& message : std::vector<OscMessage>{{"/oriel/stereo", {"anaglyph"}},
                                                           {"/oriel/follow_light", {1.0f}},
                                                           {"/oriel/hold", {}},
                                                           {"/oriel/follow-light", {0.0f}},
                                                           {"/oriel/camera-tilt", {-12.0f}},
                                                           {"/oriel/look", {30.0f, 5.0f}},
                                                           {"/oriel/fog", {0.5f}}})
    ASSERT_TRUE(send(message)) << message.address;
  EXPECT_EQ(settings.stereo, ViewerStereo::anaglyph);
  EXPECT_TRUE(settings.hold && !settings.follow_light);
  EXPECT_EQ(settings.profile.camera.tilt_deg, -12);
  EXPECT_EQ(scenes.viewer().look.yaw_deg, 30);
  EXPECT_FALSE(send({"/oriel/fog", {-1.0f}}));
  EXPECT_EQ(remote.adjusted({.defocus = 1}), (Effects{.defocus = 1, .fog = 0.5f}));
}

TEST_F(RemoteTest, NoMessageNamesAFileOrAnAddressOrUnlocksAKiosk) {
  Job job;
  for (const Option& option : options_of(job, command::remote))
    for (const char* word : {"FILE", "FOLDER", "PORT", "SOURCE"})
      EXPECT_FALSE(option.value.form.contains(word)) << option.name;
  EXPECT_FALSE(send({"/oriel/kiosk", {0.0f}}));
}

TEST_F(RemoteTest, TheEyeComesWholeOrByAxisUntilNobodyIsThere) {
  ASSERT_TRUE(send({"/oriel/eye/y", {0.25f}}));
  EXPECT_EQ(remote.eye_m(), vec3(0, 0.25f, 0.55f));
  for (const OscMessage& wrong : std::vector<OscMessage>{
           {"/oriel/eye", {1.0f, 1.0f}}, {"/oriel/eye", {1.0f, 1.0f, 1e9f}}, {"/oriel/eye/w", {1.0f}}})
    EXPECT_FALSE(send(wrong));
  EXPECT_EQ(remote.eye_m(), vec3(0, 0.25f, 0.55f));
  EXPECT_TRUE(remote.present());
  ASSERT_TRUE(send({"/oriel/present", {0.0f}}));
  EXPECT_FALSE(remote.present() || remote.eye_m());
}

TEST_F(RemoteTest, DamagedPacketsLeaveTheEyeInARoom) {
  const std::string good = bundle_of(encode_osc({"/oriel/eye", {0.1f, 0.2f, 0.5f}}));
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    std::string packet = good;
    for (int flip = 0; flip < 2; ++flip) packet[random() % packet.size()] = static_cast<char>(random());
    for (const OscMessage& message : decode_osc(packet).value_or(std::vector<OscMessage>()))
      std::ignore = send(message);
    ASSERT_LT(glm::length(remote.eye_m().value_or(vec3(0))), 200);
  }
  EXPECT_TRUE(remote.eye_m());
}

}  // namespace
}  // namespace oriel::viewer

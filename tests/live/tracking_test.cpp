#include <atomic>
#include <map>
#include <semaphore>
#include <thread>

#include "live/pose_feed.hpp"
#include "live/tracking_files.hpp"
#include "source/faces/face_models.hpp"
#include "support/drawn_faces.hpp"
#include "support/scratch_folder.hpp"
#include "track/portrait_eye.hpp"
#include "track/poses.hpp"
#include "track/tracker.hpp"

namespace oriel::test {
namespace {

using namespace std::chrono_literals;
using Clock = PoseSource::Clock;

const Profile camera_at_centre{.camera = {.offset_m = vec3(0)}, .eye = ViewerEye::centre};

const FaceNetworks& networks() {
  static const FaceNetworks loaded = load_face_networks().value();
  return loaded;
}

/// Each still is searched once, since that takes fifty runs of the detector.
const std::vector<Face>& faces_in(Drawn still) {
  static std::map<Drawn, std::vector<Face>> found;
  if (!found.contains(still)) found[still] = find_faces(networks(), drawn(still)).value();
  return found[still];
}

/// Asks as a window would until the reading is as wanted. The limit is only against a hang.
template <class Wanted>
TrackingReading wait_for(PoseSource& source, const Wanted& wanted) {
  for (const Clock::time_point limit = Clock::now() + 60s; Clock::now() < limit;
       std::this_thread::sleep_for(4ms))
    if (TrackingReading reading = source.at(Clock::now() + 10ms); wanted(reading)) return reading;
  ADD_FAILURE() << "still " << source.at(Clock::now()).status;
  return {};
}

auto in_state(TrackingState state) {
  return [=](const TrackingReading& reading) { return reading.state == state; };
}

auto with_eye_at(vec3 eye_m, float tolerance_m) {
  return [=](const TrackingReading& reading) -> bool {
    return is_near(reading.viewpoint.eye_m, eye_m, tolerance_m);
  };
}

TEST(FindFaces, GivesIrisesAndLids) {
  const std::vector<Face>& faces = faces_in(Drawn::left_eye_shut);
  ASSERT_EQ(faces.size(), 1);
  const FaceEye& open = faces[0].right;
  // A millimetre is 1.008 pixels here.
  EXPECT_TRUE(is_near(vec3(open.iris_px, 0), {319.5 - 32.2, 239.5, 0}, 1));
  EXPECT_NEAR(open.iris_radii_px.x, 5.9, 0.6);
  EXPECT_NEAR(open.lids_px[0].x, 319.5 - 46.8, 3);
  EXPECT_NEAR(open.lids_px[4].y, 239.5 + 4.7, 1.5);
  EXPECT_NEAR(open.lids_px[12].y, 239.5 - 4.9, 1.5);
  EXPECT_LT(faces[0].left.lid_gap_px(), 0.4 * open.lid_gap_px());
}

TEST(FindFaces, FindsEachFaceOnceLargestFirst) {
  const std::vector<Face>& faces = faces_in(Drawn::near_and_far);
  ASSERT_EQ(faces.size(), 2);
  EXPECT_NEAR(faces[0].left.iris_px.x, 319.5 - 554.3 * (0.15 - 0.032) / 0.7, 2);
  EXPECT_NEAR(faces[1].left.iris_px.x, 319.5 + 554.3 * (0.9 + 0.032) / 2.2, 2);
  EXPECT_TRUE(find_faces(networks(), Image<Rgba8>({1, 1}, {})).value().empty());
}

/// The picture with an eye's iris moved.
Image<Rgba8> looking(Drawn still, const PortraitEye& eye, vec2 shift_px) {
  Image<Rgba8> picture(drawn(still));
  const Image<Rgba8> overlay = eye.look(shift_px);
  for (int y = 0; y < overlay.height(); ++y)
    for (int x = 0; x < overlay.width(); ++x)
      if (overlay(x, y).a > 127) picture(eye.area().x + x, eye.area().y + y) = overlay(x, y);
  return picture;
}

TEST(PortraitEye, MovesTheIrisUnderTheLidsAndLeavesTheCatchlight) {
  const Face& face = faces_in(Drawn::ahead).at(0);
  const PortraitEye eye = PortraitEye::take_apart(drawn(Drawn::ahead), face.right).value();
  EXPECT_NEAR(eye.iris_px().x, 319.5 - 32.25, 0.4);
  EXPECT_NEAR(eye.disc().radius, 5.9, 0.4);
  EXPECT_TRUE(std::ranges::all_of(eye.look({0, 0}).pixels(), [](Rgba8 pixel) { return pixel.a == 0; }));

  const ImageView<const Rgba8> before = drawn(Drawn::ahead);
  const Image<Rgba8> after = looking(Drawn::ahead, eye, {5, 0});
  EXPECT_NEAR(after(283, 240).g, before(279, 240).g, 15) << "white where the iris was";
  EXPECT_NEAR(after(296, 240).g, before(291, 240).g, 15) << "iris where the white was";
  EXPECT_LT(after(292, 240).g, 30) << "the pupil";
  EXPECT_LT(after(291, 238).g, before(286, 238).g - 80) << "no catchlight on the moved iris";
  const Image<Rgba8> nudged = looking(Drawn::ahead, eye, {2, 0});
  EXPECT_NEAR(nudged(286, 238).g, before(286, 238).g, 25) << "the catchlight";

  const Image<Rgba8> raised = looking(Drawn::ahead, eye, {0, -2});
  for (int x = 270; x < 305; ++x)
    for (const int y : {231, 232, 247, 248}) EXPECT_EQ(raised(x, y), before(x, y)) << "the lids";
}

TEST(PortraitEye, LeavesShutTinyAndHiddenEyesAlone) {
  const auto can_move = [](Drawn seen, Drawn taken, std::size_t index) {
    return PortraitEye::take_apart(drawn(taken), faces_in(seen).at(index).left);
  };
  EXPECT_TRUE(can_move(Drawn::near_and_far, Drawn::near_and_far, 0));
  EXPECT_FALSE(can_move(Drawn::near_and_far, Drawn::near_and_far, 1));
  EXPECT_FALSE(can_move(Drawn::left_eye_shut, Drawn::left_eye_shut, 0));
  EXPECT_FALSE(can_move(Drawn::ahead, Drawn::nobody, 0)) << "behind something plain";
}

/// The light some seconds after it changed from the plain one.
KeyLight light_in(Drawn still) {
  Tracker tracker(networks());
  KeyLight light;
  for (int second = 0; second < 5; ++second)
    light = tracker.next(drawn(second < 2 ? Drawn::ahead : still), second, camera_at_centre).value().light;
  return light;
}

TEST(FaceLight, FollowsTheSideAndHeightOfTheLight) {
  // Within about 25 degrees.
  EXPECT_TRUE(is_near(light_in(Drawn::lit_from_right).towards, glm::normalize(vec3(1, 0, 0.8)), 0.43f));
  EXPECT_TRUE(is_near(light_in(Drawn::lit_from_left).towards, glm::normalize(vec3(-1, 0, 0.8)), 0.43f));
  EXPECT_TRUE(is_near(light_in(Drawn::lit_from_above).towards, glm::normalize(vec3(0, 1, 0.8)), 0.43f));
}

TEST(FaceLight, FollowsBrightnessAndColour) {
  EXPECT_TRUE(is_near(light_in(Drawn::ahead).colour, vec3(1), 0.1f));
  EXPECT_TRUE(is_near(light_in(Drawn::dimly_lit).colour, vec3(0.4f), 0.05f));
  const vec3 blue = light_in(Drawn::lit_blue).colour;
  EXPECT_GT(blue.b, 1.4 * blue.r);
}

TEST(PoseSource, PicksUpACameraEachTimeItIsPluggedIn) {
  std::atomic<bool> plugged = false;
  const auto unplugged = [] { return fail(Errc::unavailable, "no camera was found"); };
  const auto next = [&]() -> Result<std::optional<VideoFrame>> {
    std::this_thread::sleep_for(30ms);
    if (!plugged) return unplugged();
    return VideoFrame{.pixels = Image<Rgba8>(drawn(Drawn::aside)), .age_s = 0.02};
  };
  const auto connect = [&]() -> Result<CameraConnection> {
    if (!plugged) return unplugged();
    return CameraConnection{.name = "a camera", .next = next};
  };
  PoseSource source(camera_feed(connect, networks), camera_at_centre);

  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(wait_for(source, in_state(TrackingState::absent)).status, "no camera was found");
    EXPECT_EQ(source.picture(), nullptr);
    wait_for(source, with_eye_at({0, 0, 0.55}, 1e-6f));
    plugged = true;
    const TrackingReading reading = wait_for(source, with_eye_at({0.1, 0, 0.55}, 0.015f));
    EXPECT_EQ(reading.status, "following the viewer in a camera");
    EXPECT_GE(reading.latency_s, 0.02);
    EXPECT_TRUE(reading.light);
    EXPECT_NEAR(source.picture()->right_px.x, 319.5 - 554.3 * 0.132 / 0.55, 1.5);
    if (time == 0) plugged = false;
  }

  Profile changed = camera_at_centre;
  changed.ipd_mm = 128;
  changed.eye = ViewerEye::left;
  source.set_profile(changed);
  EXPECT_EQ(wait_for(source, with_eye_at({0.2 - 0.064, 0, 1.1}, 0.03f)).ipd_mm, 128);
}

TEST(PoseSource, AnswersWhileTheCameraHangs) {
  std::binary_semaphore entered(0);
  std::binary_semaphore released(0);
  const auto connect = [&]() -> Result<CameraConnection> {
    entered.release();
    released.acquire();
    return CameraConnection();
  };
  PoseSource source(camera_feed(connect, [] { return fail(Errc::unavailable, "no models"); }), {});
  entered.acquire();
  EXPECT_EQ(source.at(Clock::now()).state, TrackingState::starting);
  released.release();
  EXPECT_EQ(wait_for(source, in_state(TrackingState::absent)).status, "no models");
}

TEST(PoseSource, LoopsAVideoNoFasterThanRealTime) {
  const Clock::time_point began = Clock::now();
  PoseSource source = PoseSource::open({.input = DRAWN_FACES}).value();
  wait_for(source,
           [](const TrackingReading& reading) { return reading.pose.time_s > 1 && reading.pose.found; });
  EXPECT_GT(Clock::now() - began, 1s);
}

TEST(PoseSource, LoopsATraceAndSendsItToAnotherThroughOpentrack) {
  const ScratchFolder folder;
  std::ofstream(folder / "t.csv") << trace_header << format_trace_row(pose_of(5, {0.2, 0.1, 0.4}))
                                  << format_trace_row(pose_of(5.1, {0.2, 0.1, 0.4}));
  std::unique_ptr<PoseFeed> listener = open_pose_feed("opentrack:0", {}).value();
  const std::string address = listener->name().substr(listener->name().rfind(' ') + 1);
  PoseSource receiver(std::move(listener), camera_at_centre);
  {
    PoseSource sender = PoseSource::open({.input = utf8(folder / "t.csv"), .send_to = {address}}).value();
    wait_for(sender, [](const TrackingReading& reading) { return reading.pose.time_s > 0.3; });
    wait_for(receiver, with_eye_at({0.2, 0.1, 0.4}, 1e-4f));
  }
  wait_for(receiver, in_state(TrackingState::searching));
}

TEST(ProfileFile, IsSavedInANewFolderButNeverSoThatItCannotBeLoaded) {
  const ScratchFolder folder;
  const Path file = folder / "oriel" / "profile.toml";
  EXPECT_EQ(load_profile(file).error().code, Errc::not_found);
  ASSERT_TRUE(save_profile(camera_at_centre, file));
  EXPECT_FALSE(save_profile({.ipd_mm = 0}, file));
  EXPECT_EQ(load_profile(file).value(), camera_at_centre);
}

}  // namespace
}  // namespace oriel::test

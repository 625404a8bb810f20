#include "output/clip.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <random>
#include <set>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

#include "engine/scene.hpp"
#include "io/decode_video.hpp"
#include "support/scratch_folder.hpp"

namespace oriel {
namespace {

using DrawFrame = std::function<Result<>(int index, ImageView<Rgba8> frame)>;

/// Takes the time for the frame's number.
struct NumberedFrames final : Drawable {
  Result<> draw(const FrameState& state, const RenderTarget& target) override {
    return paint(static_cast<int>(state.time_s), target.colour());
  }
  [[nodiscard]] DepthScale depth_scale(const FrameState& /*state*/) const override { return {}; }

  DrawFrame paint;
};

/// Each test writes over an earlier file.
class Clip : public testing::TestWithParam<const char*> {
 protected:
  Clip() { std::ofstream(path_) << "earlier"; }

  [[nodiscard]] Result<> write(int frame_count, const DrawFrame& draw, const Monitor& monitor = {}) const {
    constexpr Size size{.width = 64, .height = 48};
    auto frames = std::make_unique<NumberedFrames>();
    frames->paint = draw;
    frames->animated = true;
    const ScenePlan plan{.layout = pair_layout(Arrangement::single, size),
                         .path = {.at = [](double time_s, float) { return FrameState{.time_s = time_s}; }}};
    const Scene scene(std::make_unique<Scene::Impl>(plan, Keyframes(), RenderContext(), std::move(frames)));
    ORIEL_TRY(const std::unique_ptr<Sink> sink, open_clip(path_, {.size = size}, frame_count, monitor));
    ORIEL_CHECK(play(scene, {.fps = 1, .count = frame_count, .step_s = 1}, *sink, monitor));
    return sink->finish();
  }

  void expect_clean_failure(const Result<>& result, Errc code) const {
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().code, code) << result.error().message;
    EXPECT_THAT(folder_.names(), testing::ElementsAre(GetParam()));
    EXPECT_EQ(test::read_bytes(path_), "earlier");
  }

  /// Frame `index` is the grey 5 * index.
  static Result<> draw_grey(int index, ImageView<Rgba8> frame) {
    const auto level = static_cast<std::uint8_t>(5 * index);
    for (int y = 0; y < frame.height(); ++y)
      std::fill_n(frame.row(y), frame.width(), Rgba8{.r = level, .g = level, .b = level, .a = 255});
    return {};
  }

  test::ScratchFolder folder_;
  Path path_ = folder_ / GetParam();
};
INSTANTIATE_TEST_SUITE_P(, Clip, testing::Values("clip.mp4", "clip.mkv", "clip.y4m"));

TEST_P(Clip, HoldsEveryFrameInOrder) {
  for (const int frame_count : {1, 2, 50}) {
    ASSERT_TRUE(write(frame_count, draw_grey));
    const test::DecodedVideo video = test::decode_video(path_);
    ASSERT_EQ(video.frames.size(), frame_count);
    for (int i = 0; i < frame_count; ++i) EXPECT_NEAR(video.frames[i](30, 20).g, 5 * i, 2);
  }
}

TEST_P(Clip, ReusesItsFramesAndReportsProgress) {
  std::set<const Rgba8*> buffers;
  std::vector<double> progress;
  const auto draw = [&](int index, ImageView<Rgba8> frame) {
    buffers.insert(frame.row(0));
    return draw_grey(index, frame);
  };
  ASSERT_TRUE(
      write(50, draw, {.progress = [&](std::string_view, double done) { progress.push_back(done); }}));
  EXPECT_EQ(buffers.size(), 2);
  ASSERT_EQ(progress.size(), 51);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(progress.back(), 1);
}

TEST_P(Clip, StopsAtAFailingDraw) {
  int last_drawn = 0;
  const auto draw = [&](int index, ImageView<Rgba8> frame) -> Result<> {
    last_drawn = index;
    if (index == 20) return fail(Errc::unavailable, "the device was lost");
    return draw_grey(index, frame);
  };
  expect_clean_failure(write(50, draw), Errc::unavailable);
  EXPECT_EQ(last_drawn, 20);
}

TEST_P(Clip, StopsWhenCancelledEvenDuringTheLastFrame) {
  for (const int cancel_at : {10, 49}) {
    int last_drawn = -1;
    const auto draw = [&](int index, ImageView<Rgba8> frame) { return draw_grey(last_drawn = index, frame); };
    expect_clean_failure(write(50, draw, {.cancelled = [&] { return last_drawn >= cancel_at; }}),
                         Errc::cancelled);
    EXPECT_EQ(last_drawn, cancel_at);
  }
}

TEST_P(Clip, NeedsAFrame) { expect_clean_failure(write(0, draw_grey), Errc::bad_option); }

#ifdef RLIMIT_FSIZE
TEST_P(Clip, ReportsADiskThatFillsAtAnyPoint) {
  const auto draw_noise = [](int index, ImageView<Rgba8> frame) -> Result<> {
    std::mt19937 random(index);
    for (int y = 0; y < frame.height(); ++y)
      for (int x = 0; x < frame.width(); ++x)
        frame(x, y) = std::bit_cast<Rgba8>(static_cast<std::uint32_t>(random()));
    return {};
  };
  ASSERT_TRUE(write(40, draw_noise));
  const rlim_t whole = std::filesystem::file_size(path_);
  std::ofstream(path_) << "earlier";

  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const rlim_t room : {rlim_t{0}, whole / 2, whole - 500, whole - 1}) {
    SCOPED_TRACE(room);
    const rlimit tight{.rlim_cur = room, .rlim_max = usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    const Result<> result = write(40, draw_noise);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_clean_failure(result, Errc::io_failed);
    EXPECT_THAT(result.error_or(Error{}).message, testing::StartsWith(utf8(path_) + ": cannot be written"));
  }
  std::signal(SIGXFSZ, usual_handler);
}
#endif

}  // namespace
}  // namespace oriel

#include "oriel/video_writer.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "io/decode_video.hpp"
#include "io/video/encoder_settings.hpp"
#include "io/video/video_format.hpp"
#include "support/scratch_folder.hpp"

namespace oriel {
namespace {

using test::decode_video;
using test::DecodedVideo;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size clip_size{.width = 98, .height = 50};
constexpr auto frame_colours = std::to_array<Rgba8>({{.r = 40, .g = 180, .b = 60},
                                                     {.r = 255, .g = 0, .b = 0},
                                                     {.r = 0, .g = 0, .b = 0},
                                                     {.r = 255, .g = 255, .b = 255},
                                                     {.r = 30, .g = 60, .b = 220}});

Result<> write_colours(const Path& path, const VideoOptions& options = {.size = clip_size}) {
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(path, options));
  for (const Rgba8 colour : frame_colours) ORIEL_CHECK(writer.write(Image<Rgba8>(options.size, colour)));
  return writer.finish();
}

int largest_error(const Image<Rgba8>& frame, Rgba8 colour) {
  int largest = 0;
  for (const Rgba8 p : frame.pixels())
    largest =
        std::max({largest, std::abs(p.r - colour.r), std::abs(p.g - colour.g), std::abs(p.b - colour.b)});
  return largest;
}

TEST(EncoderSettings, VaapiGetsEachCodecsOwnScaleOfQuality) {
  const auto settings = [](CodecId codec, double crf) {
    return encoder_settings(video_codec(codec), {.crf = crf, .hardware = "vaapi"});
  };
  EXPECT_EQ(settings(CodecId::h264, 23), "global_quality=23");
  EXPECT_EQ(settings(CodecId::av1, 63), "rc_mode=CQP,global_quality=255");
  EXPECT_EQ(settings(CodecId::vp9, 24), "rc_mode=CQP,global_quality=97");
}

class EveryVideoFormat : public testing::TestWithParam<const char*> {
 protected:
  test::ScratchFolder folder_;
  Path path_ = folder_ / Path(u8"cl\u00EDp one").concat(GetParam());
};
INSTANTIATE_TEST_SUITE_P(, EveryVideoFormat, testing::Values(".mp4", ".MP4", ".m4v", ".mov", ".mkv", ".y4m"));

TEST_P(EveryVideoFormat, KeepsFramesSizeAndColour) {
  ASSERT_TRUE(is_video_path(path_));
  ASSERT_TRUE(write_colours(path_));
  const DecodedVideo video = decode_video(path_);
  EXPECT_EQ(video.size, clip_size);
  EXPECT_EQ(video.pixel_format, "yuv420p");
  EXPECT_EQ(video.range, "tv");
  EXPECT_EQ(video.chroma_location, "left");
  ASSERT_EQ(video.frames.size(), frame_colours.size());
  for (std::size_t i = 0; i < frame_colours.size(); ++i)
    EXPECT_LE(largest_error(video.frames[i], frame_colours[i]), 2) << "frame " << i;
  EXPECT_EQ(folder_.names().size(), 1);
}

TEST_P(EveryVideoFormat, KeepsRateAndDuration) {
  using Rate = std::array<int, 2>;
  for (const auto& [fps, rate] : {std::pair{30.0, Rate{30, 1}}, {29.97, {30000, 1001}}, {12.5, {25, 2}}}) {
    ASSERT_TRUE(write_colours(path_, {.size = clip_size, .fps = fps}));
    const DecodedVideo video = decode_video(path_);
    EXPECT_EQ(video.rate, rate);
    EXPECT_NEAR(video.duration_s, frame_colours.size() / fps, 0.0015);
  }
}

TEST_P(EveryVideoFormat, PrintsNothing) {
  testing::internal::CaptureStderr();
  EXPECT_TRUE(write_colours(path_));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), IsEmpty());
}

TEST(VideoWriter, KeepsTheTimeOfEachFrame) {
  const test::ScratchFolder folder;
  for (const char* name : {"a.mp4", "a.mov", "a.mkv", "a.webm"}) {
    Result<VideoWriter> writer = VideoWriter::open(folder / name, {.size = clip_size, .variable_rate = true});
    ASSERT_TRUE(writer);
    for (const double time_s : {7.0, 7.04, 7.5, 7.5, 7.52, 7.8, 7.9})
      ASSERT_TRUE(writer->write(Image<Rgba8>(clip_size, frame_colours[0]), time_s));
    ASSERT_TRUE(writer->finish());
    const DecodedVideo video = decode_video(folder / name);
    EXPECT_THAT(video.times_s,
                testing::Pointwise(testing::DoubleNear(0.0015), {0.0, 0.04, 0.5, 0.5, 0.52, 0.8, 0.9}))
        << name;
    EXPECT_NEAR(video.duration_s, 1, 0.0015) << name;
  }
}

TEST(VideoWriter, SoundThatIsNotRequiredMayBeAbsent) {
  const test::ScratchFolder folder;
  ASSERT_TRUE(write_colours(folder / "silent.mp4"));
  const auto with = [&](bool required) {
    return VideoOptions{.size = clip_size,
                        .sound = Sound{.file = folder / "silent.mp4", .required = required}};
  };
  for (const char* name : {"a.mp4", "a.gif", "%d.png"}) {
    EXPECT_TRUE(write_colours(folder / name, with(false))) << name;
    EXPECT_FALSE(write_colours(folder / name, with(true))) << name;
  }
}

TEST(VideoWriter, H264IsTaggedBt709) {
  const test::ScratchFolder folder;
  for (const char* name : {"a.mp4", "a.mov", "a.mkv"}) {
    ASSERT_TRUE(write_colours(folder / name));
    const DecodedVideo video = decode_video(folder / name);
    EXPECT_EQ(video.codec, "h264");
    EXPECT_THAT((std::array{video.matrix, video.primaries, video.transfer}), testing::Each("bt709")) << name;
  }
}

TEST(VideoWriter, IndexComesBeforeTheFrames) {
  const test::ScratchFolder folder;
  for (const char* name : {"a.mp4", "a.m4v", "a.mov"}) {
    ASSERT_TRUE(write_colours(folder / name));
    const std::string bytes = test::read_bytes(folder / name);
    ASSERT_TRUE(bytes.contains("mdat"));
    EXPECT_LT(bytes.find("moov"), bytes.find("mdat")) << name;
  }
}

TEST(VideoWriter, QualityAndPresetReachTheEncoder) {
  const test::ScratchFolder folder;
  ASSERT_TRUE(
      write_colours(folder / "a.mp4", {.size = clip_size, .crf = 27.5, .encoder_preset = "ultrafast"}));
  const std::string bytes = test::read_bytes(folder / "a.mp4");  // x264 writes its settings into the stream.
  EXPECT_TRUE(bytes.contains("crf=27.5"));
  EXPECT_TRUE(bytes.contains("cabac=0"));
}

TEST(VideoWriter, TheDefaultIsQuickButLooksFarAhead) {
  const test::ScratchFolder folder;
  ASSERT_TRUE(write_colours(folder / "a.mp4", {.size = clip_size}));
  const std::string bytes = test::read_bytes(folder / "a.mp4");
  EXPECT_TRUE(bytes.contains("subme=2"));
  EXPECT_TRUE(bytes.contains("rc_lookahead=40"));
}

TEST(VideoWriter, WrongOptionsAreNamedAndLeaveNoFile) {
  const test::ScratchFolder folder;
  const auto expect_refused = [&](const char* name, const VideoOptions& options, Errc code,
                                  const char* words) {
    const Result<VideoWriter> writer = VideoWriter::open(folder / name, options);
    ASSERT_FALSE(writer) << words;
    EXPECT_EQ(writer.error().code, code) << words;
    EXPECT_THAT(writer.error().message, HasSubstr(words));
    EXPECT_THAT(folder.names(), IsEmpty());
  };
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  expect_refused("a.mp4", {.size = {.width = 99, .height = 50}}, Errc::bad_option, "--size 98x50");
  expect_refused("a.y4m", {.size = {.width = 98, .height = 1}}, Errc::bad_option, "--size 98x2");
  expect_refused("a.mp4", {.size = {.width = 20'000, .height = 50}}, Errc::too_large, "16384");
  expect_refused("a.mp4", {.size = clip_size, .fps = 0}, Errc::bad_option, "--fps");
  expect_refused("a.mp4", {.size = clip_size, .fps = nan}, Errc::bad_option, "--fps");
  expect_refused("a.mp4", {.size = clip_size, .crf = 52}, Errc::bad_option, "--crf");
  expect_refused("a.mp4", {.size = clip_size, .crf = nan}, Errc::bad_option, "--crf");
  expect_refused("a.mp4", {.size = clip_size, .encoder_preset = "quick"}, Errc::bad_option,
                 "veryfast, faster");
  expect_refused("a.avi", {.size = clip_size}, Errc::bad_option, ".mp4, .m4v");
  expect_refused("absent/a.mp4", {.size = clip_size}, Errc::io_failed, "a.mp4");
}

TEST(VideoWriter, ListsItsEncoders) {
  const std::vector<VideoEncoder> encoders = video_encoders();
  ASSERT_EQ(encoders.size(), 9);
  EXPECT_EQ(encoders[0].extensions, ".mp4, .m4v, .mov, .mkv");
  EXPECT_THAT(encoders, testing::Each(testing::Field(&VideoEncoder::available, true)));
  EXPECT_FALSE(is_video_path("a.png"));
}

}  // namespace
}  // namespace oriel

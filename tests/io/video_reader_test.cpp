#include "io/video/video_reader.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "core/formatted.hpp"
#include "support/scratch_folder.hpp"

namespace oriel::test {
namespace {

/// Films four frames, 64x48, of an orange corner at the top left of blue, and passes them through FFmpeg.
class Reading : public testing::Test {
 protected:
  void ffmpeg(const std::string& before, const std::string& after, const Path& name) const {
    const std::string command =
        formatted(R"(ffmpeg -v error {} {} "{}")", before, after, utf8(folder_ / name));
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): all of it is ours.
  }

  void film(const std::string& options, const Path& name) const {
    ffmpeg(R"(-f lavfi -i "color=0x2040c0:64x48:r=10:d=0.4,drawbox=0:0:32:16:0xe08020:fill")", options, name);
  }

  [[nodiscard]] std::vector<VideoFrame> frames_of(const Path& name) const {
    VideoReader reader = VideoReader::open_file(folder_ / name).value();
    std::vector<VideoFrame> frames;
    while (std::optional<VideoFrame> frame = reader.next().value()) frames.push_back(*std::move(frame));
    EXPECT_FALSE(reader.damaged());
    return frames;
  }

  [[nodiscard]] std::vector<double> times_of(const Path& name) const {
    std::vector<double> times;
    for (const VideoFrame& frame : frames_of(name)) times.push_back(std::round(frame.time_s * 1000) / 1000);
    return times;
  }

  static bool is_orange(Rgba8 pixel) {
    return std::abs(pixel.r - 0xe0) + std::abs(pixel.g - 0x80) + std::abs(pixel.b - 0x20) < 12 &&
           pixel.a == 255;
  }

  ScratchFolder folder_;
};

TEST_F(Reading, TurnsFramesUprightAsPlayersDo) {
  film("-crf 0", "stored.mp4");
  struct Case {
    const char* option;
    Size size;
    int x, y;
  };
  for (const Case& turn :
       {Case{"-display_rotation 90", {48, 64}, 4, 60}, Case{"-display_rotation -90", {48, 64}, 44, 4},
        Case{"-display_rotation 180", {64, 48}, 60, 44}, Case{"-display_hflip", {64, 48}, 60, 4}}) {
    ffmpeg(formatted(R"({} -i "{}")", turn.option, utf8(folder_ / "stored.mp4")), "-y -c copy", "turned.mp4");
    const Image<Rgba8> pixels = std::move(frames_of("turned.mp4").back().pixels);
    ASSERT_EQ(pixels.size(), turn.size) << turn.option;
    EXPECT_TRUE(is_orange(pixels(turn.x, turn.y))) << turn.option;
  }
}

TEST_F(Reading, HonoursColourTagsAndPixelShape) {
  film("-vf scale=out_color_matrix=bt709:out_range=full,setsar=2 -pix_fmt yuv420p10le -c:v ffv1",
       "a b%d.mkv");
  const Image<Rgba8> pixels = std::move(frames_of("a b%d.mkv").front().pixels);
  ASSERT_EQ(pixels.size(), (Size{128, 48}));
  EXPECT_TRUE(is_orange(pixels(56, 4)));
}

TEST_F(Reading, CountsAVariableRateFromTheFirstFrame) {
  film("-vf setpts=50+N*N -fps_mode passthrough", "uneven.mkv");
  EXPECT_THAT(times_of("uneven.mkv"), testing::ElementsAre(0, 0.1, 0.4, 0.9));
}

TEST_F(Reading, KeepsTimeRisingWhereFilesWereJoined) {
  film("-bf 0", "part.ts");
  std::ofstream(folder_ / "joined.ts", std::ios::binary)
      << read_bytes(folder_ / "part.ts") << read_bytes(folder_ / "part.ts");
  VideoReader reader = VideoReader::open_file(folder_ / "joined.ts").value();
  for (int i = 0; i < 8; ++i) EXPECT_NEAR(reader.next().value().value().time_s, 0.1 * i, 1e-3);
  EXPECT_FALSE(reader.next().value());
}

TEST_F(Reading, GivesWhatItCanOfACutFileOrOneError) {
  film("-movflags faststart -g 1", "whole.mp4");
  const std::string whole = read_bytes(folder_ / "whole.mp4");
  int partial = 0;
  for (std::size_t size = 0; size < whole.size(); size += 23) {
    std::ofstream(folder_ / "cut.mp4", std::ios::binary) << whole.substr(0, size);
    Result<VideoReader> reader = VideoReader::open_file(folder_ / "cut.mp4");
    Result<std::optional<VideoFrame>> frame = reader ? reader->next() : std::unexpected(reader.error());
    if (!frame) {
      EXPECT_THAT(frame.error().message, testing::HasSubstr("cut.mp4: is "));
      continue;
    }
    EXPECT_TRUE(*frame);
    while (reader->next().value()) {
    }
    partial += reader->damaged() ? 1 : 0;
  }
  EXPECT_GT(partial, 0);
}

TEST_F(Reading, RefusesAFileAsACameraAndAPictureTooLarge) {
  std::ofstream(folder_ / "huge.y4m") << "YUV4MPEG2 W12000 H12000 F30:1 Ip C420\nFRAME\n";
  EXPECT_EQ(VideoReader::open_file(folder_ / "huge.y4m").error().code, Errc::too_large);
  EXPECT_EQ(VideoReader::open_camera(utf8(folder_ / "huge.y4m")).error().code, Errc::unavailable);
}

TEST(Cameras, GoByNumberOrDevice) {
  EXPECT_EQ(camera_device_called("2"), "/dev/video2");
  EXPECT_EQ(camera_device_called("/dev/v4l/by-id/usb-0"), "/dev/v4l/by-id/usb-0");
  for (const char* file : {"2.mp4", "./2", "/dev/shm/clip.mp4"}) EXPECT_FALSE(camera_device_called(file));
}

}  // namespace
}  // namespace oriel::test

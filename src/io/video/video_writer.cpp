#include "io/video/video_sink.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "core/arguments.hpp"
#include "core/staged_file.hpp"
#include "io/video/numbered_frames.hpp"
#include "io/video/picture_encoder.hpp"
#include "io/video/sound_track.hpp"
#include "io/video/view_tags.hpp"

namespace oriel {
namespace {

void silence_encoders() {
  libav::silence();
  // SVT-AV1 has a log of its own, which only the environment turns off.
#ifdef _WIN32
  _putenv_s("SVT_LOG", "0");
#else
  setenv("SVT_LOG", "0", /*overwrite=*/1);
#endif
}

/// One file, or the standard output.
class MuxedClip final : public VideoWriter::Sink {
 public:
  MuxedClip(Path path, PictureEncoder encoder) : path_(std::move(path)), encoder_(std::move(encoder)) {}

  Result<> start(const VideoFormat& format, const VideoOptions& options) {
    if (!is_standard_output(path_)) {
      ORIEL_TRY(StagedFile file, StagedFile::create(path_));
      file_.emplace(std::move(file));
    }
    // Without the protocol, a folder with a colon in its name would be taken for an address.
    const std::string url = file_ ? "file:" + utf8(file_->path()) : "pipe:1";
    ORIEL_CHECK(
        check(avformat_alloc_output_context2(std::out_ptr(muxer_), nullptr, format.muxer, url.c_str())));
    ORIEL_CHECK(check(av_set_options_string(muxer_->priv_data, format.muxer_options, "=", ":")));
    muxer_->max_interleave_delta = AV_TIME_BASE;  // Bounds what waits for a sound track that has ended.
    AVStream* stream = avformat_new_stream(muxer_.get(), nullptr);
    if (stream == nullptr || !packet_) throw std::bad_alloc();
    const AVCodecContext& encoder = *encoder_.context();
    stream->time_base = encoder.time_base;
    stream->avg_frame_rate = encoder.framerate;
    stream->sample_aspect_ratio = encoder.sample_aspect_ratio;
    ORIEL_CHECK(check(avcodec_parameters_from_context(stream->codecpar, &encoder)));
    tag_views(*muxer_, *stream->codecpar, options);
    // Apple's players refuse the other tag, hev1.
    if (encoder.codec_id == AV_CODEC_ID_HEVC && format.extension != ".mkv")
      stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    if (options.sound && format.sound_encoder != nullptr) {
      ORIEL_TRY(tracks_, SoundTrack::open_all(*options.sound, format, *muxer_,
                                              [this](AVPacket* packet) { return mux(packet); }));
    }
    options_ = options;
    step_ = av_rescale_q(1, av_inv_q(encoder.framerate), encoder.time_base);
    ORIEL_CHECK(check(avio_open(&muxer_->pb, url.c_str(), AVIO_FLAG_WRITE)));
    return check(avformat_write_header(muxer_.get(), nullptr));
  }

  Result<> write(ImageView<const Rgba8> pixels, std::optional<double> time_s) override {
    return advance(time_s).and_then([&](std::int64_t stamp) { return check(encoder_.send(pixels, stamp)); });
  }

  Result<> write(ImageView<const Rgba16> pixels, std::optional<double> time_s) override {
    return advance(time_s).and_then([&](std::int64_t stamp) { return check(encoder_.send(pixels, stamp)); });
  }

  [[nodiscard]] bool takes_yuv() const override { return encoder_.takes_yuv(); }

  Result<> write_yuv(const Yuv420Frame& planes) override {
    return advance({}).and_then([&](std::int64_t stamp) { return check(encoder_.send(planes, stamp)); });
  }

  Result<> finish() override {
    const std::int64_t end = ends_[*last_] = *last_ + step_;
    ORIEL_CHECK(drain());
    ORIEL_CHECK(check(avcodec_send_frame(encoder_.context(), nullptr)));
    ORIEL_CHECK(drain());
    for (const auto& track : tracks_) ORIEL_CHECK(track->advance(seconds(end), /*last=*/true));
    ORIEL_CHECK(check(av_write_trailer(muxer_.get())));
    ORIEL_CHECK(check(avio_closep(&muxer_->pb)));
    if (!file_) return {};
    ORIEL_CHECK(check(finish_view_tags(*muxer_, file_->path(), options_)));
    return file_->commit();
  }

 private:
  /// The stamp for the next frame.
  Result<std::int64_t> advance(std::optional<double> time_s) {
    const AVRational tick = encoder_.context()->time_base;
    std::int64_t stamp = last_ ? *last_ + step_ : 0;
    if (!last_) first_s_ = time_s.value_or(0);
    if (last_ && options_.variable_rate && time_s && std::isfinite(*time_s)) {
      // The container may have coarser ticks, and no two frames may share one.
      const std::int64_t least = av_rescale_q_rnd(1, muxer_->streams[0]->time_base, tick, AV_ROUND_UP);
      stamp = std::max<std::int64_t>(std::llround((*time_s - first_s_) / av_q2d(tick)), *last_ + least);
      step_ = stamp - *last_;
    }
    // A packet waits for the next frame, whose stamp gives its length.
    if (last_) {
      ends_[*last_] = stamp;
      ORIEL_CHECK(drain());
    }
    last_ = stamp;
    return stamp;
  }

  /// Turns a libav status into a Result.
  [[nodiscard]] Result<> check(int status) const {
    if (status >= 0) return {};
    if (!file_ && is_standard_output(path_))
      return fail(Errc::io_failed, "the standard output cannot be written ({}); check what reads it",
                  libav::describe(status));
    return fail(
        Errc::io_failed, "{}: cannot be written ({}); {}", utf8(path_), libav::describe(status),
        status == AVERROR(ENOMEM) ? "try a smaller --size" : "free some space or choose another disk");
  }

  [[nodiscard]] double seconds(std::int64_t stamp) const {
    return static_cast<double>(stamp) * av_q2d(encoder_.context()->time_base);
  }

  [[nodiscard]] Result<> mux(AVPacket* packet) const {
    return check(av_interleaved_write_frame(muxer_.get(), packet));
  }

  /// Writes the packets that the encoder has ready, each after the sound that comes before it.
  Result<> drain() {
    AVPacket& packet = *packet_;
    const auto rescale = [&](std::int64_t stamp) {
      return av_rescale_q(stamp, encoder_.context()->time_base, muxer_->streams[0]->time_base);
    };
    while (true) {
      const int status = avcodec_receive_packet(encoder_.context(), &packet);
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return {};
      ORIEL_CHECK(check(status));
      for (const auto& track : tracks_) ORIEL_CHECK(track->advance(seconds(packet.dts)));
      const auto end = ends_.extract(packet.pts);
      packet.duration = rescale(end ? end.mapped() : packet.pts + step_) - rescale(packet.pts);
      packet.pts = rescale(packet.pts);
      packet.dts = rescale(packet.dts);
      ORIEL_CHECK(mux(&packet));
    }
  }

  Path path_;
  VideoOptions options_;
  std::optional<StagedFile> file_;  // Before the muxer, so that it is removed only after that has closed it.
  PictureEncoder encoder_;
  libav::Muxer muxer_;
  std::vector<std::unique_ptr<SoundTrack>> tracks_;
  libav::Packet packet_{av_packet_alloc()};

  // Stamps are in the encoder's time base.
  double first_s_ = 0;
  std::optional<std::int64_t> last_;
  std::int64_t step_ = 1;
  std::map<std::int64_t, std::int64_t> ends_;  ///< Of the frames inside the encoder, by their stamps.
};

Result<> check_sound(const Path& path, const Sound& sound, bool holds_sound) {
  std::error_code absent;
  if (std::filesystem::equivalent(path, sound.file, absent))
    return fail(Errc::bad_option, "{}: is also an input; choose another name for the output", utf8(path));
  if (sound.required && !holds_sound)
    return fail(Errc::bad_option,
                "{}: cannot hold sound; leave out --audio, or end the name in .mp4, .mov, .mkv or .webm",
                utf8(path));
  return {};
}

}  // namespace

VideoWriter::VideoWriter(Path path, const VideoOptions& options, std::unique_ptr<Sink> sink)
    : path_(std::move(path)),
      size_(options.size),
      fps_(options.fps.value_or(default_fps)),
      sink_(std::move(sink)) {}
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

Result<VideoWriter> VideoWriter::open(const Path& path, const VideoOptions& options) {
  const bool numbered = is_frame_pattern(path);
  const VideoFormat* format = video_format_of(path);
  if (format == nullptr && !numbered)
    return fail(Errc::bad_option, "{}: is not a video's name; end it in one of {}", utf8(path),
                video_extensions());
  if (options.sound)
    ORIEL_CHECK(check_sound(path, *options.sound, !numbered && format->sound_encoder != nullptr));
  ORIEL_CHECK(check_pixel_format(options.pixels));
  if (numbered) {
    ORIEL_TRY(auto frames, open_numbered_frames(path, options.size, options.pixels));
    return VideoWriter(path, options, std::move(frames));
  }

  static std::once_flag silenced;
  std::call_once(silenced, silence_encoders);
  VideoOptions used = options;
  if (format->codecs.front() == CodecId::raw) used.variable_rate = false;
  ORIEL_TRY(PictureEncoder encoder, PictureEncoder::open(path, *format, used));
  auto clip = std::make_unique<MuxedClip>(path, std::move(encoder));
  ORIEL_CHECK(clip->start(*format, used));
  return VideoWriter(path, options, std::move(clip));
}

Result<> VideoWriter::check_frame(Size frame) const {
  if (!sink_) return fail(Errc::bad_option, "{}: is already finished", utf8(path()));
  if (frame != size())
    return fail(Errc::bad_option, "{}: its frames are {}x{}, but this one is {}x{}", utf8(path()),
                size_.width, size_.height, frame.width, frame.height);
  return {};
}

Result<> VideoWriter::write(ImageView<const Rgba8> pixels, std::optional<double> time_s) {
  ORIEL_CHECK(check_frame(pixels.size()));
  empty_ = false;
  return sink_->write(pixels, time_s);
}

Result<> VideoWriter::write(ImageView<const Rgba16> pixels, std::optional<double> time_s) {
  ORIEL_CHECK(check_frame(pixels.size()));
  empty_ = false;
  return sink_->write(pixels, time_s);
}

bool VideoWriter::takes_yuv() const { return sink_ && sink_->takes_yuv(); }

Result<> VideoWriter::write(const Yuv420Frame& planes) {
  if (!takes_yuv()) return fail(Errc::bad_option, "{}: takes no YUV frames", utf8(path()));
  const Size half{size_.width / 2, size_.height / 2};
  if (planes.y.size() != size_ || planes.cb.size() != half || planes.cr.size() != half)
    return fail(Errc::bad_option, "{}: its planes are {}x{}, and half of that for chroma", utf8(path()),
                size_.width, size_.height);
  empty_ = false;
  return sink_->write_yuv(planes);
}

Result<> VideoWriter::finish() {
  if (!sink_) return fail(Errc::bad_option, "{}: is already finished", utf8(path()));
  if (empty_)
    return fail(Errc::bad_option, "{}: a video needs at least one frame; raise --duration or --fps",
                utf8(path()));
  return std::exchange(sink_, nullptr)->finish();
}

}  // namespace oriel

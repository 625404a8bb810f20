#include "io/video/sound_reader.hpp"

#include <algorithm>

#include "io/video/media_file.hpp"

namespace oriel {
namespace {

/// When the file's pictures begin, or else its sound. Cover art does not count.
double first_moment_s(AVFormatContext& file, const AVStream& sound) {
  const int video = av_find_best_stream(&file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  const bool has_pictures =
      video >= 0 && (file.streams[video]->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
  const AVStream& first = has_pictures ? *file.streams[video] : sound;
  return first.start_time == AV_NOPTS_VALUE ? 0
                                            : static_cast<double>(first.start_time) * av_q2d(first.time_base);
}

void name_the_channels(AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC) av_channel_layout_default(&layout, layout.nb_channels);
}

/// Passes over tracks that libav cannot decode, such as the spatial one that an iPhone adds to its stereo.
std::vector<int> tracks_wanted(AVFormatContext& file, const Sound& sound) {
  const AVCodec* decoder = nullptr;
  const int main = av_find_best_stream(&file, AVMEDIA_TYPE_AUDIO, -1, -1, &decoder, 0);
  std::vector<int> tracks;
  for (const AVStream* stream : std::span(file.streams, file.nb_streams)) {
    const AVCodecParameters& tags = *stream->codecpar;
    const bool is_sound = tags.codec_type == AVMEDIA_TYPE_AUDIO && tags.sample_rate > 0 &&
                          tags.ch_layout.nb_channels > 0 && avcodec_find_decoder(tags.codec_id) != nullptr;
    if (is_sound && (sound.every_track || stream->index == main)) tracks.push_back(stream->index);
  }
  return tracks;
}

}  // namespace

Result<> SoundReader::check(int status) const {
  if (status >= 0) return {};
  return fail(Errc::bad_file, "{}: its sound cannot be read ({}); convert it to WAV or M4A", utf8(file_),
              libav::describe(status));
}

Result<std::vector<SoundReader>> SoundReader::open_all(const Sound& sound) {
  ORIEL_TRY(const libav::Demuxer file, open_media_file(sound.file, "sound"));
  const std::vector<int> wanted = tracks_wanted(*file, sound);
  if (wanted.empty() && sound.required)
    return fail(Errc::bad_file, "{}: holds no sound; give --audio a song or a video with sound",
                utf8(sound.file));
  std::vector<SoundReader> readers;
  for (const int index : wanted) {
    SoundReader reader;
    ORIEL_CHECK(reader.open(sound, index));
    if (reader.has_next_) readers.push_back(std::move(reader));
  }
  if (readers.empty() && sound.required)
    return fail(Errc::bad_file, "{}: has no sound after {} s; check the file and --audio-start",
                utf8(sound.file), sound.start_s);
  return readers;
}

Result<> SoundReader::open(const Sound& sound, int index) {
  file_ = sound.file;
  // Each track reads at its own pace, so it has its own place in the file.
  ORIEL_TRY(demuxer_, open_media_file(sound.file, "sound"));
  input_ = demuxer_->streams[index];
  origin_ = ticks_in(first_moment_s(*demuxer_, *input_) + sound.start_s, input_->time_base);
  clock_ = -ticks_in(sound.start_s, input_->time_base);
  for (AVStream* stream : std::span(demuxer_->streams, demuxer_->nb_streams))
    if (stream != input_) stream->discard = AVDISCARD_ALL;
  if (!next_) throw std::bad_alloc();
  return read_next();
}

Result<> SoundReader::read_next() {
  while (true) {
    av_packet_unref(next_.get());
    const int status = av_read_frame(demuxer_.get(), next_.get());
    has_next_ = status >= 0;
    // Players also end the sound where a file is cut short.
    if (status == AVERROR_EOF || status == AVERROR_INVALIDDATA) return {};
    ORIEL_CHECK(check(status));
    if (next_->stream_index != input_->index) continue;
    next_->dts = next_->pts = next_->pts == AV_NOPTS_VALUE ? clock_ : next_->pts - origin_;
    clock_ = next_->pts + next_->duration;
    if (clock_ >= 0) return {};  // One that ends at the origin primes the decoder.
  }
}

Result<> SoundReader::start_decoding(int channels, AVSampleFormat format) {
  const AVCodec* decoder = avcodec_find_decoder(input_->codecpar->codec_id);
  channels_ = channels;
  format_ = format;
  decoder_.reset(avcodec_alloc_context3(decoder));
  resampler_.reset(swr_alloc());
  waiting_.reset(av_audio_fifo_alloc(format, channels, 1));
  if (!decoder_ || !resampler_ || !waiting_) throw std::bad_alloc();
  ORIEL_CHECK(check(avcodec_parameters_to_context(decoder_.get(), input_->codecpar)));
  decoder_->pkt_timebase = input_->time_base;
  return check(avcodec_open2(decoder_.get(), decoder, nullptr));
}

Result<libav::Frame> SoundReader::take(int samples) {
  while (!drained_ && av_audio_fifo_size(waiting_.get()) < samples) {
    drained_ = !has_next_;
    ORIEL_CHECK(decode(drained_ ? nullptr : next_.get()));
    if (!drained_)
      ORIEL_CHECK(read_next());
    else if (swr_is_initialized(resampler_.get()) != 0)
      ORIEL_CHECK(resample(nullptr));
  }
  libav::Frame frame = make_frame();
  frame->nb_samples = std::min(samples, av_audio_fifo_size(waiting_.get()));
  if (frame->nb_samples == 0) return frame;
  ORIEL_CHECK(check(av_frame_get_buffer(frame.get(), 0)));
  ORIEL_CHECK(check(
      av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(frame->extended_data), frame->nb_samples)));
  return frame;
}

Result<> SoundReader::decode(const AVPacket* packet) {
  // A damaged packet becomes a moment of silence.
  if (const int status = avcodec_send_packet(decoder_.get(), packet); status != AVERROR_INVALIDDATA)
    ORIEL_CHECK(check(status));
  const libav::Frame frame(av_frame_alloc());
  if (!frame) throw std::bad_alloc();
  while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
    name_the_channels(frame->ch_layout);
    ORIEL_CHECK(resample(frame.get()));
  }
  return {};
}

libav::Frame SoundReader::make_frame() const {
  libav::Frame frame(av_frame_alloc());
  if (!frame) throw std::bad_alloc();
  frame->format = format_;
  frame->sample_rate = sound_rate_hz;
  av_channel_layout_default(&frame->ch_layout, channels_);
  return frame;
}

Result<> SoundReader::resample(const AVFrame* decoded) {
  SwrContext* resampler = resampler_.get();
  const libav::Frame converted = make_frame();
  if (swr_is_initialized(resampler) == 0) {
    ORIEL_CHECK(check(swr_config_frame(resampler, converted.get(), decoded)));
    // With a first time stamp it pads and trims, so that the sound keeps to its stamps.
    ORIEL_CHECK(check(av_opt_set_int(resampler, "first_pts", 0, 0)));
    ORIEL_CHECK(check(swr_init(resampler)));
  }
  if (decoded != nullptr && decoded->pts != AV_NOPTS_VALUE)
    swr_next_pts(
        resampler,
        av_rescale(decoded->pts, std::int64_t{input_->time_base.num} * decoded->sample_rate * sound_rate_hz,
                   input_->time_base.den));
  ORIEL_CHECK(check(swr_convert_frame(resampler, converted.get(), decoded)));
  return check(av_audio_fifo_write(waiting_.get(), reinterpret_cast<void**>(converted->extended_data),
                                   converted->nb_samples));
}

}  // namespace oriel

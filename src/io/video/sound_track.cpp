#include "io/video/sound_track.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"
#include "io/video/media_file.hpp"

namespace oriel {
namespace {

std::int64_t ticks_in(double time_s, AVRational time_base) {
  return std::llround(time_s / av_q2d(time_base));
}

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

/// Some languages have two codes, and libav's QuickTime writer knows only one, or one of its own.
const char* quicktime_language(const char* code) {
  constexpr auto spellings = std::to_array<std::pair<std::string_view, const char*>>(
      {{"fre", "fra"}, {"deu", "ger"}, {"nld", "dut"}, {"swe", "sve"}, {"ell", "gre"}, {"isl", "ice"},
       {"zho", "chi"}, {"hrv", "hr "}, {"srp", "sr "}, {"fas", "per"}, {"rum", "ron"}, {"cze", "ces"},
       {"slo", "slk"}, {"msa", "may"}, {"sqi", "alb"}, {"mkd", "mac"}, {"hye", "arm"}, {"kat", "geo"},
       {"cym", "wel"}, {"eus", "baq"}, {"pan", "pa "}, {"gle", "iri"}});
  for (const auto& [usual, known] : spellings)
    if (usual == code) return known;
  return code;
}

/// What a player's menu shows of a track.
void copy_labels(const AVStream& from, AVStream& to, const VideoFormat& format) {
  to.disposition = from.disposition;
  if (const AVDictionaryEntry* language = av_dict_get(from.metadata, "language", nullptr, 0))
    av_dict_set(&to.metadata, "language",
                format.extension == ".mov" ? quicktime_language(language->value) : language->value, 0);
  // MP4's reader calls a title a name.
  for (const char* key : {"name", "title"})
    if (const AVDictionaryEntry* title = av_dict_get(from.metadata, key, nullptr, 0))
      av_dict_set(&to.metadata, "title", title->value, 0);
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

Result<> SoundTrack::check(int status) const {
  if (status >= 0) return {};
  return fail(Errc::bad_file, "{}: its sound cannot be read ({}); convert it to WAV or M4A", utf8(file_),
              libav::describe(status));
}

Result<std::vector<std::unique_ptr<SoundTrack>>> SoundTrack::open_all(const Sound& sound,
                                                                      const VideoFormat& format,
                                                                      AVFormatContext& muxer,
                                                                      const Write& write) {
  ORIEL_TRY(const libav::Demuxer file, open_media_file(sound.file, "sound"));
  const std::vector<int> wanted = tracks_wanted(*file, sound);
  if (wanted.empty() && sound.required)
    return fail(Errc::bad_file, "{}: holds no sound; give --audio a song or a video with sound",
                utf8(sound.file));
  std::vector<std::unique_ptr<SoundTrack>> tracks;
  for (const int index : wanted) {
    ORIEL_TRY(auto track, open(sound, index, format, muxer, write));
    if (track) tracks.push_back(std::move(track));
  }
  if (tracks.empty() && sound.required)
    return fail(Errc::bad_file, "{}: has no sound after {} s; check the file and --audio-start",
                utf8(sound.file), sound.start_s);
  return tracks;
}

Result<std::unique_ptr<SoundTrack>> SoundTrack::open(const Sound& sound, int index, const VideoFormat& format,
                                                     AVFormatContext& muxer, const Write& write) {
  auto track = std::make_unique<SoundTrack>();
  track->file_ = sound.file;
  track->write_ = write;
  // Each track reads at its own pace, so it has its own place in the file.
  ORIEL_TRY(track->demuxer_, open_media_file(sound.file, "sound"));
  AVFormatContext& file = *track->demuxer_;
  const AVCodec* decoder = nullptr;
  ORIEL_CHECK(track->check(av_find_best_stream(&file, AVMEDIA_TYPE_AUDIO, index, -1, &decoder, 0)));

  const AVStream& input = *(track->input_ = file.streams[index]);
  track->origin_ = ticks_in(first_moment_s(file, input) + sound.start_s, input.time_base);
  track->clock_ = -ticks_in(sound.start_s, input.time_base);
  for (AVStream* stream : std::span(file.streams, file.nb_streams))
    if (stream != &input) stream->discard = AVDISCARD_ALL;
  if (!track->next_) throw std::bad_alloc();
  ORIEL_CHECK(track->read_next());
  if (!track->has_next_) return nullptr;

  track->output_ = avformat_new_stream(&muxer, nullptr);
  if (track->output_ == nullptr) throw std::bad_alloc();
  copy_labels(input, *track->output_, format);
  AVCodecParameters* tags = track->output_->codecpar;
  // A copy could begin only between two packets.
  if (sound.start_s == 0 &&
      format.sound_copied.contains(formatted(" {} ", avcodec_get_name(input.codecpar->codec_id)))) {
    ORIEL_CHECK(track->check(avcodec_parameters_copy(tags, input.codecpar)));
    tags->codec_tag = 0;
  } else {
    ORIEL_CHECK(track->start_encoding(*decoder, format.sound_encoder,
                                      (muxer.oformat->flags & AVFMT_GLOBALHEADER) != 0));
    ORIEL_CHECK(track->check(avcodec_parameters_from_context(tags, track->encoder_.get())));
  }
  track->output_->time_base = {.num = 1, .den = tags->sample_rate};
  return track;
}

Result<> SoundTrack::start_encoding(const AVCodec& decoder, const char* encoder_name, bool global_header) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(encoder_name);
  if (encoder == nullptr)
    return fail(Errc::unavailable, "this build of FFmpeg lacks {}; leave out --audio", encoder_name);
  decoder_.reset(avcodec_alloc_context3(&decoder));
  encoder_.reset(avcodec_alloc_context3(encoder));
  if (!decoder_ || !encoder_) throw std::bad_alloc();
  ORIEL_CHECK(check(avcodec_parameters_to_context(decoder_.get(), input_->codecpar)));
  decoder_->pkt_timebase = input_->time_base;
  ORIEL_CHECK(check(avcodec_open2(decoder_.get(), &decoder, nullptr)));

  // Mono, 5.1 and 7.1 stay as they are, and the rest becomes stereo.
  const int given = decoder_->ch_layout.nb_channels;
  const int channels = given == 1 || given == 6 || given == 8 ? given : 2;
  av_channel_layout_default(&encoder_->ch_layout, channels);
  encoder_->sample_rate = 48'000;
  encoder_->time_base = {.num = 1, .den = encoder_->sample_rate};
  encoder_->sample_fmt = encoder->id == AV_CODEC_ID_OPUS ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
  encoder_->bit_rate = 96'000 * channels;
  if (global_header) encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  ORIEL_CHECK(check(avcodec_open2(encoder_.get(), encoder, nullptr)));

  resampler_.reset(swr_alloc());
  waiting_.reset(av_audio_fifo_alloc(encoder_->sample_fmt, channels, encoder_->frame_size));
  if (!resampler_ || !waiting_) throw std::bad_alloc();
  return {};
}

Result<> SoundTrack::read_next() {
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

Result<> SoundTrack::advance(double time_s, bool last) {
  const std::int64_t end = ticks_in(time_s, input_->time_base);
  const auto due = [&] { return has_next_ && (last ? next_->pts < end : clock_ <= end); };
  while (due()) {
    ORIEL_CHECK(encoder_ ? decode(next_.get()) : copy(end));
    ORIEL_CHECK(read_next());
  }
  if (!encoder_) return {};
  if (last) {
    ORIEL_CHECK(decode(nullptr));
    if (swr_is_initialized(resampler_.get()) != 0) ORIEL_CHECK(resample(nullptr));
  }
  return encode_until(ticks_in(time_s, encoder_->time_base), last);
}

Result<> SoundTrack::copy(std::int64_t end) {
  AVPacket* packet = next_.get();
  packet->duration = std::min(packet->duration, end - packet->pts);
  // Uncompressed sound comes in long packets, which can be cut at any sample.
  const AVCodecParameters& tags = *input_->codecpar;
  if (const int bits = av_get_exact_bits_per_sample(tags.codec_id); bits > 0 && clock_ > end) {
    const std::int64_t samples =
        av_rescale_q(packet->duration, input_->time_base, {.num = 1, .den = tags.sample_rate});
    av_shrink_packet(packet, static_cast<int>(samples * tags.ch_layout.nb_channels * bits / 8));
  }
  av_packet_rescale_ts(packet, input_->time_base, output_->time_base);
  // A muxer refuses time that stands still or runs back, as it does where recordings were joined.
  if (packet->dts <= last_stamp_) return {};
  last_stamp_ = packet->dts;
  packet->stream_index = output_->index;
  return write_(packet);
}

Result<> SoundTrack::decode(const AVPacket* packet) {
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

Result<libav::Frame> SoundTrack::make_frame(int samples) const {
  libav::Frame frame(av_frame_alloc());
  if (!frame) throw std::bad_alloc();
  frame->format = encoder_->sample_fmt;
  frame->sample_rate = encoder_->sample_rate;
  frame->ch_layout = encoder_->ch_layout;  // A default layout owns nothing.
  frame->nb_samples = samples;
  if (samples > 0) ORIEL_CHECK(check(av_frame_get_buffer(frame.get(), 0)));
  return frame;
}

Result<> SoundTrack::resample(const AVFrame* decoded) {
  SwrContext* resampler = resampler_.get();
  ORIEL_TRY(const libav::Frame converted, make_frame(0));
  if (swr_is_initialized(resampler) == 0) {
    ORIEL_CHECK(check(swr_config_frame(resampler, converted.get(), decoded)));
    // With a first time stamp it pads and trims, so that the sound keeps to its stamps.
    ORIEL_CHECK(check(av_opt_set_int(resampler, "first_pts", 0, 0)));
    ORIEL_CHECK(check(swr_init(resampler)));
  }
  if (decoded != nullptr && decoded->pts != AV_NOPTS_VALUE)
    swr_next_pts(resampler, av_rescale(decoded->pts,
                                       std::int64_t{input_->time_base.num} * decoded->sample_rate *
                                           encoder_->sample_rate,
                                       input_->time_base.den));
  ORIEL_CHECK(check(swr_convert_frame(resampler, converted.get(), decoded)));
  return check(av_audio_fifo_write(waiting_.get(), reinterpret_cast<void**>(converted->extended_data),
                                   converted->nb_samples));
}

Result<> SoundTrack::encode_until(std::int64_t sample, bool last) {
  while (true) {
    const auto count =
        static_cast<int>(std::min<std::int64_t>({encoder_->frame_size, av_audio_fifo_size(waiting_.get()),
                                                 std::max<std::int64_t>(sample - samples_sent_, 0)}));
    if (count < (last ? 1 : encoder_->frame_size)) return last ? encode(nullptr) : Result<>{};
    ORIEL_TRY(const libav::Frame frame, make_frame(count));
    ORIEL_CHECK(
        check(av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(frame->extended_data), count)));
    frame->pts = samples_sent_;
    samples_sent_ += count;
    ORIEL_CHECK(encode(frame.get()));
  }
}

Result<> SoundTrack::encode(const AVFrame* frame) {
  ORIEL_CHECK(check(avcodec_send_frame(encoder_.get(), frame)));
  const libav::Packet packet(av_packet_alloc());
  if (!packet) throw std::bad_alloc();
  while (true) {
    const int status = avcodec_receive_packet(encoder_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return {};
    ORIEL_CHECK(check(status));
    av_packet_rescale_ts(packet.get(), encoder_->time_base, output_->time_base);
    packet->stream_index = output_->index;
    ORIEL_CHECK(write_(packet.get()));
  }
}

}  // namespace oriel

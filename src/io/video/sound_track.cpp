#include "io/video/sound_track.hpp"

#include <algorithm>

#include "core/formatted.hpp"

namespace oriel {
namespace {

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

}  // namespace

Result<std::vector<std::unique_ptr<SoundTrack>>> SoundTrack::open_all(const Sound& sound,
                                                                      const VideoFormat& format,
                                                                      AVFormatContext& muxer,
                                                                      const Write& write) {
  ORIEL_TRY(std::vector<SoundReader> readers, SoundReader::open_all(sound));
  std::vector<std::unique_ptr<SoundTrack>> tracks;
  for (SoundReader& reader : readers) {
    tracks.push_back(std::make_unique<SoundTrack>(std::move(reader), write));
    // A copy could begin only between two packets.
    ORIEL_CHECK(tracks.back()->add_stream(format, /*may_copy=*/sound.start_s == 0, muxer));
  }
  return tracks;
}

Result<> SoundTrack::add_stream(const VideoFormat& format, bool may_copy, AVFormatContext& muxer) {
  const AVStream& input = reader_.stream();
  output_ = avformat_new_stream(&muxer, nullptr);
  if (output_ == nullptr) throw std::bad_alloc();
  copy_labels(input, *output_, format);
  AVCodecParameters* tags = output_->codecpar;
  if (may_copy &&
      format.sound_copied.contains(formatted(" {} ", avcodec_get_name(input.codecpar->codec_id)))) {
    ORIEL_CHECK(reader_.check(avcodec_parameters_copy(tags, input.codecpar)));
    tags->codec_tag = 0;
  } else {
    ORIEL_CHECK(start_encoding(format.sound_encoder, (muxer.oformat->flags & AVFMT_GLOBALHEADER) != 0));
    ORIEL_CHECK(reader_.check(avcodec_parameters_from_context(tags, encoder_.get())));
  }
  output_->time_base = {.num = 1, .den = tags->sample_rate};
  return {};
}

Result<> SoundTrack::start_encoding(const char* encoder_name, bool global_header) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(encoder_name);
  if (encoder == nullptr)
    return fail(Errc::unavailable, "this build of FFmpeg lacks {}; leave out --audio", encoder_name);
  encoder_.reset(avcodec_alloc_context3(encoder));
  if (!encoder_) throw std::bad_alloc();

  // Mono, 5.1 and 7.1 stay as they are, and the rest becomes stereo.
  const int given = reader_.stream().codecpar->ch_layout.nb_channels;
  const int channels = given == 1 || given == 6 || given == 8 ? given : 2;
  av_channel_layout_default(&encoder_->ch_layout, channels);
  encoder_->sample_rate = sound_rate_hz;
  encoder_->time_base = {.num = 1, .den = encoder_->sample_rate};
  encoder_->sample_fmt = encoder->id == AV_CODEC_ID_OPUS ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
  encoder_->bit_rate = 96'000 * channels;
  if (global_header) encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  ORIEL_CHECK(reader_.check(avcodec_open2(encoder_.get(), encoder, nullptr)));
  return reader_.start_decoding(channels, encoder_->sample_fmt);
}

Result<> SoundTrack::advance(double time_s, bool last) {
  if (encoder_) return encode_until(ticks_in(time_s, encoder_->time_base), last);
  const std::int64_t end = ticks_in(time_s, reader_.stream().time_base);
  while (reader_.next() != nullptr && (last ? reader_.next()->pts < end : reader_.next_end() <= end)) {
    ORIEL_CHECK(copy(end));
    ORIEL_CHECK(reader_.read_next());
  }
  return {};
}

Result<> SoundTrack::copy(std::int64_t end) {
  AVPacket* packet = reader_.next();
  packet->duration = std::min(packet->duration, end - packet->pts);
  // Uncompressed sound comes in long packets, which can be cut at any sample.
  const AVCodecParameters& tags = *reader_.stream().codecpar;
  if (const int bits = av_get_exact_bits_per_sample(tags.codec_id); bits > 0 && reader_.next_end() > end) {
    const std::int64_t samples =
        av_rescale_q(packet->duration, reader_.stream().time_base, {.num = 1, .den = tags.sample_rate});
    av_shrink_packet(packet, static_cast<int>(samples * tags.ch_layout.nb_channels * bits / 8));
  }
  av_packet_rescale_ts(packet, reader_.stream().time_base, output_->time_base);
  // A muxer refuses time that stands still or runs back, as it does where recordings were joined.
  if (packet->dts <= last_stamp_) return {};
  last_stamp_ = packet->dts;
  packet->stream_index = output_->index;
  return write_(packet);
}

Result<> SoundTrack::encode_until(std::int64_t sample, bool last) {
  while (sample - samples_sent_ >= (last ? 1 : encoder_->frame_size)) {
    ORIEL_TRY(
        const libav::Frame frame,
        reader_.take(static_cast<int>(std::min<std::int64_t>(encoder_->frame_size, sample - samples_sent_))));
    if (frame->nb_samples == 0) break;
    frame->pts = samples_sent_;
    samples_sent_ += frame->nb_samples;
    ORIEL_CHECK(encode(frame.get()));
  }
  return last ? encode(nullptr) : Result<>();
}

Result<> SoundTrack::encode(const AVFrame* frame) {
  ORIEL_CHECK(reader_.check(avcodec_send_frame(encoder_.get(), frame)));
  const libav::Packet packet(av_packet_alloc());
  if (!packet) throw std::bad_alloc();
  while (true) {
    const int status = avcodec_receive_packet(encoder_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return {};
    ORIEL_CHECK(reader_.check(status));
    av_packet_rescale_ts(packet.get(), encoder_->time_base, output_->time_base);
    packet->stream_index = output_->index;
    ORIEL_CHECK(write_(packet.get()));
  }
}

}  // namespace oriel

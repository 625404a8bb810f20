#include "io/video/sound_mix.hpp"

#include <algorithm>
#include <fstream>
#include <list>

#include "core/formatted.hpp"
#include "io/video/sound_reader.hpp"

namespace oriel {
namespace {

constexpr int mix_channels = 2;
constexpr int mix_block = 1024;
/// Under another sound, music falls by 12 dB in this time.
constexpr float ducked_gain = 0.25f;
constexpr double ducking_s = 0.5;
/// Even a cut has this much of a fade, or it would click.
constexpr double shortest_fade_s = 0.005;
/// A track that never passes -60 dB is an empty one, as screen recorders and editors leave.
constexpr float silence_level = 0.001f;

std::int64_t samples_in(double time_s) { return std::llround(time_s * sound_rate_hz); }

std::span<const float> levels_in(const AVFrame& frame) {
  return {reinterpret_cast<const float*>(frame.data[0]),
          static_cast<std::size_t>(frame.nb_samples) * mix_channels};
}

Result<std::optional<SoundReader>> open_main_track(const Sound& sound) {
  ORIEL_TRY(std::vector<SoundReader> tracks, SoundReader::open_all(sound));
  if (tracks.empty()) return std::nullopt;
  ORIEL_CHECK(tracks.front().start_decoding(mix_channels, AV_SAMPLE_FMT_FLT));
  return std::move(tracks.front());
}

Result<bool> is_heard(const PlacedSound& placed) {
  ORIEL_TRY(std::optional<SoundReader> reader, open_main_track(placed.sound));
  if (!reader || placed.volume == 0) return false;
  if (placed.is_music) return true;
  for (std::int64_t left = samples_in(placed.end_s - placed.start_s); left > 0; left -= mix_block) {
    ORIEL_TRY(const libav::Frame frame, reader->take(mix_block));
    if (frame->nb_samples == 0) break;
    if (std::ranges::any_of(levels_in(*frame), [](float level) { return std::abs(level) > silence_level; }))
      return true;
  }
  return false;
}

/// From 0 at either end of the sound to 1 within its fades.
float envelope(const PlacedSound& placed, double time_s) {
  const double in = (time_s - placed.start_s) / std::max(placed.fade_in_s, shortest_fade_s);
  const double out = (placed.end_s - time_s) / std::max(placed.fade_out_s, shortest_fade_s);
  return static_cast<float>(std::clamp(std::min(in, out), 0.0, 1.0));
}

struct Voice {
  PlacedSound placed;
  std::optional<SoundReader> reader;
  bool has_repeated = false;
};

/// Music is down by the time that another sound begins, so it stays down between two.
float music_gain(const std::list<Voice>& voices, double time_s) {
  double apart_s = ducking_s;
  for (const Voice& voice : voices)
    if (!voice.placed.is_music)
      apart_s =
          std::min(apart_s, std::max({voice.placed.start_s - time_s, time_s - voice.placed.end_s, 0.0}));
  return std::lerp(ducked_gain, 1.0f, static_cast<float>(apart_s / ducking_s));
}

/// Adds the voice's part of the block that begins at sample `first`.
Result<> add_voice(Voice& voice, const std::list<Voice>& voices, std::int64_t first, std::span<float> block,
                   const Monitor& monitor) {
  const PlacedSound& placed = voice.placed;
  const std::int64_t end = std::min(first + std::ssize(block) / mix_channels, samples_in(placed.end_s));
  bool is_fresh = false;
  for (std::int64_t at = std::max(first, samples_in(placed.start_s)); at < end && voice.reader;) {
    ORIEL_TRY(const libav::Frame frame, voice.reader->take(static_cast<int>(end - at)));
    const std::span<const float> levels = levels_in(*frame);
    for (int i = 0; i < frame->nb_samples; ++i, ++at) {
      const double time_s = static_cast<double>(at) / sound_rate_hz;
      const float gain =
          placed.volume * envelope(placed, time_s) * (placed.is_music ? music_gain(voices, time_s) : 1);
      for (int side = 0; side < mix_channels; ++side)
        block[(at - first) * mix_channels + side] += gain * levels[i * mix_channels + side];
    }
    if (at == end) break;
    voice.reader.reset();
    // Music that ends within its fade is over, and so is any that gave nothing when it began again.
    const bool is_fading = at >= samples_in(placed.end_s - placed.fade_out_s);
    if (!placed.is_music || is_fading || (is_fresh && levels.empty())) break;
    if (!std::exchange(voice.has_repeated, true))
      monitor.note(formatted("{}: is shorter than the clip, so it repeats", utf8(placed.sound.file)));
    ORIEL_TRY(voice.reader, open_main_track(placed.sound));
    is_fresh = true;
  }
  return {};
}

void append_big_endian(std::string& bytes, std::uint32_t value, int count) {
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
}

/// Sun's AU, which unlike WAV may be of any length.
std::string au_header() {
  constexpr std::uint32_t header_bytes = 32;
  constexpr std::uint32_t unknown_length = 0xffff'ffff;
  constexpr std::uint32_t linear_16_bits = 3;
  std::string bytes = ".snd";
  for (const std::uint32_t field : {header_bytes, unknown_length, linear_16_bits,
                                    std::uint32_t{sound_rate_hz}, std::uint32_t{mix_channels}})
    append_big_endian(bytes, field, 4);
  bytes.resize(header_bytes);
  return bytes;
}

std::string au_samples(std::span<const float> levels) {
  std::string bytes;
  for (const float level : levels)
    append_big_endian(bytes,
                      static_cast<std::uint32_t>(std::lround(std::clamp(level, -1.0f, 1.0f) * INT16_MAX)), 2);
  return bytes;
}

}  // namespace

Result<bool> mix_sounds(std::span<const PlacedSound> sounds, double duration_s, const StagedFile& file,
                        const Monitor& monitor) {
  std::list<Voice> waiting;
  for (const PlacedSound& placed : sounds) {
    ORIEL_TRY(const bool heard, is_heard(placed));
    if (heard) waiting.push_back({.placed = placed});
  }
  if (waiting.empty()) return false;

  std::ofstream stream(file.path(), std::ios::binary);
  stream << au_header();
  std::list<Voice> voices;
  const std::int64_t count = samples_in(duration_s);
  for (std::int64_t first = 0; first < count && stream; first += mix_block) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(file.destination()));
    const double time_s = static_cast<double>(first) / sound_rate_hz;
    // A voice is there a little before and after it is heard, for the music to give way.
    voices.remove_if([&](const Voice& voice) { return voice.placed.end_s + ducking_s < time_s; });
    while (!waiting.empty() && samples_in(waiting.front().placed.start_s - ducking_s) < first + mix_block) {
      voices.splice(voices.end(), waiting, waiting.begin());
      ORIEL_TRY(voices.back().reader, open_main_track(voices.back().placed.sound));
    }
    std::vector<float> block(std::min<std::int64_t>(mix_block, count - first) * mix_channels);
    for (Voice& voice : voices) ORIEL_CHECK(add_voice(voice, voices, first, block, monitor));
    stream << au_samples(block);
  }
  stream.close();
  if (stream) return true;
  return fail(Errc::io_failed, "{}: cannot be written; free some space on its disk",
              utf8(file.destination()));
}

}  // namespace oriel

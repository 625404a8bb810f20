#include "output_options.hpp"

namespace oriel::cli {

void add_video_options(CLI::App& command, VideoOptions& video) {
  command.add_option("--fps", video.fps, "Frames a second (default: 30)")->check(between(0.1, 1000));
  std::vector<std::pair<std::string, CodecId>> codecs;
  for (const CodecId id :
       {CodecId::h264, CodecId::h265, CodecId::av1, CodecId::vp9, CodecId::prores, CodecId::prores_4444})
    codecs.emplace_back(video_codec(id).word, id);
  add_choice(command, "--codec", video.codec, codecs, "The video's codec (default: h264, or vp9 for .webm)");
  command.add_option("--crf", video.crf, "Video quality; lower is better (default: 18 for h264)");
  std::vector<std::pair<std::string, std::string>> presets;
  presets.reserve(encoder_presets.size());
  for (const std::string_view preset : encoder_presets) presets.emplace_back(preset, preset);
  add_choice(command, "--encoder-preset", video.encoder_preset, presets,
             "From ultrafast to veryslow (default: fast)")
      ->type_name("NAME");
  add_choice<std::string>(command, "--hardware-encoder", video.hardware,
                          {{"nvenc", "nvenc"}, {"qsv", "qsv"}, {"vaapi", "vaapi"}},
                          "Encode on the graphics card");

  const auto sound = [&video]() -> Sound& { return video.sound ? *video.sound : video.sound.emplace(); };
  CLI::Option* audio = command
                           .add_option_function<Path>(
                               "--audio", [=](const Path& file) { sound().file = file; },
                               "Add the sound of this song or video, cut to the clip's length")
                           ->type_name("FILE");
  command
      .add_option_function<double>(
          "--audio-start", [=](double start_s) { sound().start_s = start_s; },
          "Begin this far into the sound (default: 0)")
      ->type_name("SECONDS")
      ->check(between(0, 86'400))
      ->needs(audio);
}

}  // namespace oriel::cli

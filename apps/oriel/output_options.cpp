#include "output_options.hpp"

#include "pipeline/depth_choice.hpp"
#include "terminal.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

/// The options that were given, but for those that say which files to make.
std::vector<std::string> settings_of(const CLI::App& command) {
  std::vector<std::string> settings{ORIEL_VERSION};
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (option->count() == 0 || name == "input" || name == "--output" || name == "--force") continue;
    settings.push_back(name);
    settings.append_range(option->results());
  }
  return settings;
}

}  // namespace

void add_video_options(CLI::App& command, VideoOptions& video) {
  command.add_option("--fps", video.fps, "Frames a second (default: 30, or a video's own)")
      ->check(between(0.1, 1000));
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

void add_batch_options(CLI::App& command, Batch& batch) {
  command
      .add_option("input", batch.inputs,
                  "Photos, folders of photos, videos, 3D models, builtin:box or builtin:void")
      ->required()
      ->take_all()
      ->type_name("FILE");
  command
      .add_option(
          "-o,--output", batch.output,
          "A clip (.mp4, .mov, .mkv, .webm, .gif, .webp, .y4m, %04d.png, or - for Y4M) or a still (.png, "
          ".jpg). For several inputs, a folder or a pattern such as out/{name}.gif")
      ->required()
      ->type_name("FILE");
  command.add_flag("--force", batch.force,
                   "For several inputs: also render what is finished, and replace files that no batch wrote");
}

Result<> render_inputs(const CLI::App& command, Batch batch, RenderJob job, const Monitor& monitor) {
  if (is_standard_output(batch.output) && output_is_terminal())
    return fail(Errc::bad_option, "-o - writes raw video; pipe it to a program, as in `| ffplay -`");
  job.keeps_timing = command.count("--fps") == 0;
  const auto run_one = [&](const Path& input, const Path& output) {
    warn_of_idle_options(command, input, monitor);
    job.input = input;
    job.output = output;
    return run(job, monitor);
  };
  if (!is_batch(batch)) return run_one(batch.inputs[0], batch.output);
  const bool prores = job.video.codec == CodecId::prores || job.video.codec == CodecId::prores_4444;
  batch.extension = prores ? ".mov" : ".mp4";
  const bool stands_still = job.eye_m && !job.motion && !job.panorama.sweep_deg &&
                            std::ranges::none_of(batch.inputs, is_footage_name);
  if (job.time_s || stands_still) batch.extension = ".png";
  // A rerun looks for a quilt under the name that it gets.
  batch.extension = utf8(with_quilt_tag("_" + batch.extension, job.layout, job.size)).substr(1);
  if (utf8(batch.output).contains("{name}"))
    batch.output = with_quilt_tag(batch.output, job.layout, job.size);
  batch.settings = settings_of(command);
  const auto files_of_one = [&](const Path& input, const Path& output) {
    job.input = input;
    job.output = output;
    return files_of(job);
  };
  return run_batch(batch, files_of_one, run_one, monitor);
}

}  // namespace oriel::cli

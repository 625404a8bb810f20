#include "commands.hpp"

#include "calibrate.hpp"
#include "core/memory.hpp"
#include "io/video/video_format.hpp"
#include "job/export.hpp"
#include "job/viewpoints.hpp"
#include "live/tracking_files.hpp"
#include "terminal.hpp"
#include "view.hpp"

namespace oriel::cli {
namespace {

CLI::Option* add_output(CLI::App& command, Job& job, const std::string& help) {
  return command.add_option("-o,--output", job.output, help)->type_name("FILE")->check(not_empty);
}

}  // namespace

std::string not_empty(const std::string& text) { return text.empty() ? "the name is empty" : ""; }

CLI::Option* add_input(CLI::App& command, Job& job, const std::string& help) {
  return command.add_option_function<Path>(
                    "input", [&job](const Path& file) { job.inputs = {file}; }, help)
      ->type_name("FILE");
}

Run with_table(CLI::App& command, Commands which, const std::shared_ptr<Job>& job,
               const std::function<Result<>(const Job&, const Monitor&)>& use) {
  const auto given = std::make_shared<GivenOptions>();
  for (const Option& row : options_of(*job, which)) {
    const std::string flag = "--" + row.name;
    const auto take = [given, called = row.name](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) given->emplace_back(called, text);
    };
    CLI::Option* option = nullptr;
    if (row.value.form.empty()) {
      option = command.add_flag_callback(flag, [take] { take({""}); }, row.help);
    } else if (row.value.repeats) {
      option = command.add_option_function<std::vector<std::string>>(flag, take, row.help);
      option->allow_extra_args(false)->take_all();
    } else {
      option = command.add_option_function<std::string>(
          flag, [take](const std::string& text) { take({text}); }, row.help);
    }
    option->type_name(row.value.form)->group(std::string(row.group));
  }
  return [=](const Monitor& monitor) {
    return set_options(*job, which, *given).and_then([&] { return use(*job, monitor); });
  };
}

Run add_render_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  command
      .add_option("input", job->inputs,
                  "Photos, folders of photos, panoramas, videos, 3D models, Gaussians, a .toml project, "
                  "builtin:box, builtin:void or builtin:watcher")
      ->required()
      ->take_all()
      ->type_name("FILE");
  add_output(command, *job,
             "A clip (.mp4, .mov, .mkv, .webm, .gif, .webp, .y4m, %04d.png, or - for Y4M) or a still (.png, "
             ".jpg). For "
             "several inputs, a folder or a pattern such as out/{name}.gif");
  return with_table(command, command::render, job, [](const Job& whole, const Monitor& monitor) -> Result<> {
    if (whole.output.empty() && whole.save_project.empty())
      return fail(Errc::bad_option, "--output is required; see `oriel render --help`");
    if (is_standard_output(whole.output) && output_is_terminal())
      return fail(Errc::bad_option, "-o - writes raw video; pipe it to a program, as in `| ffplay -`");
    keep_freed_memory();
    return run(whole, monitor);
  });
}

Run add_view_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  command
      .add_option(
          "input", job->inputs,
          "A photo, a panorama, a video, a 3D model, Gaussians, builtin:box (default), builtin:void or "
          "builtin:watcher. Several, a folder or a .toml project are played in turn")
      ->take_all()
      ->type_name("FILE");
  add_output(command, *job, "Only -, which also writes the frames to the standard output as Y4M");
  return with_table(command, command::view, job, [](const Job& whole, const Monitor& monitor) -> Result<> {
    if (!whole.output.empty() && (!is_standard_output(whole.output) || output_is_terminal()))
      return fail(Errc::bad_option, "a window's frames go to a pipe, as in `-o - | ffmpeg -i - take.mp4`");
    return viewer::view(whole, monitor);
  });
}

Run add_export_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  add_input(command, *job, "A photo, a panorama, a 3D model, Gaussians or a built-in scene")->required();
  add_output(command, *job, "A page (.html), a scene (.glb), or with --layers or --tracking a folder")
      ->required();
  return with_table(command, command::any_export, job, export_scene);
}

Run add_depth_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  add_input(command, *job, "A photo, a panorama or a video")->required();
  add_output(command, *job,
             "A 16-bit .png, near bright; floats in 1/m as .tif or .npy; or for a video .mp4 or .mkv")
      ->required();
  return with_table(command, command::depth, job, save_depth);
}

Run add_track_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  command
      .add_option("input", job->tracking.input,
                  "A camera's number or device, a video, a trace (.csv), or opentrack[:[HOST:]PORT]")
      ->required()
      ->type_name("CAMERA|FILE")
      ->check(not_empty);
  add_output(command, *job, "A .csv with a row for each frame");
  return with_table(command, command::track, job, record_trace);
}

Run add_calibrate_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  add_output(command, *job, "Where to save (default: --profile, or the user's own profile)");
  return with_table(command, command::calibrate, job,
                    [](const Job& whole, const Monitor& monitor) -> Result<> {
                      ORIEL_TRY(const PoseInput input, pose_input_of(whole));
                      Path file = whole.output.empty() ? whole.tracking.tracker.profile : whole.output;
                      if (file.empty()) file = default_profile_path();
                      if (extension_of(file) != ".toml")
                        return fail(Errc::bad_option, "{}: a profile's name ends in .toml", utf8(file));
                      return viewer::calibrate(input, whole.viewer.monitor, file, monitor);
                    });
}

}  // namespace oriel::cli

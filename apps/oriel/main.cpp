#include <CLI/CLI.hpp>

#include <iostream>
#include <map>

#include "commands.hpp"
#include "help.hpp"
#include "terminal.hpp"

namespace oriel::cli {
namespace {

Result<> run_command(int argc, char** argv) {
  CLI::App app("Oriel shows a picture from a viewpoint that moves.", "oriel");
  app.set_version_flag("--version", "oriel " ORIEL_VERSION);
  app.require_subcommand(0, 1);
  app.option_defaults()->take_last();

  std::map<const CLI::App*, Run> runs;
  const auto add = [&](const char* name, Run (*add_command)(CLI::App&), const char* summary) {
    CLI::App* command = app.add_subcommand(name, summary);
    runs[command] = add_command(*command);
  };
  add("render", add_render_command, "Make a video or a still from a photo, a video or a 3D model");
  add("studio", add_studio_command, "Shape a photo's shot in the browser, and save the clip");
  add("view", add_view_command, "Open a window in which the scene follows your head");
  add("export", add_export_command, "Make a web page, a glTF file or layers for an editor");
  add("calibrate", add_calibrate_command, "Measure the screen and the webcam, and save a profile");
  add("depth", add_depth_command, "Save the depth that would be used for a photo or a video");
  add("track", add_track_command, "Record where a viewer's eyes are, from a camera or a video");
  add("info", add_info_command, "Say how a photo or a video would be read");
  add("models", add_models_command, "List the models, or download some");
  add("doctor", add_doctor_command, "Report what this machine offers");
  add("manual", add_manual_command, "Write the man page, or completions for a shell");

  add_examples(app);
  try {
    app.parse(argc, app.ensure_utf8(argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    return fail(Errc::bad_option, "{}", describe_mistake(app, error.what()));
  }
  if (app.get_subcommands().empty())
    return fail(Errc::bad_option,
                "give a command, as in `oriel render photo.jpg -o clip.mp4`; see `oriel --help`");
  return runs.at(app.get_subcommands()[0])(terminal_monitor());
}

int exit_status(int argc, char** argv) {
  Result<> result = run_command(argc, argv);
  if (result && !std::cout.flush()) result = fail(Errc::io_failed, "the standard output cannot be written");
  if (result) return 0;
  print_line("oriel: ", result.error().message);
  return result.error().code == Errc::bad_option ? 2 : 1;
}

}  // namespace
}  // namespace oriel::cli

int main(int argc, char** argv) {
  // Catching also unwinds the stack, which removes unfinished files.
  try {
    return oriel::cli::exit_status(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "oriel: out of memory; ask for a smaller --size, or close other programs\n";
  } catch (const std::exception& error) {
    std::cerr << "oriel: " << error.what() << '\n';
  }
  return 1;
}

#include <memory>

#include "commands.hpp"
#include "model_options.hpp"
#include "options.hpp"
#include "panorama_options.hpp"
#include "pipeline/export_job.hpp"
#include "window_options.hpp"

namespace oriel::cli {
namespace {

/// Each of these becomes the attribute of the same name.
void add_page_options(CLI::App& command, ExportJob& job) {
  command.option_defaults()->group("Page");
  command.add_option("--title", job.title, "The page's title (default: the input's name)");
  const auto add_text = [&](const std::string& name, const std::string& help) {
    const auto set = [=, &job](const std::string& value) { job.attributes.emplace_back(name, value); };
    return command.add_option_function<std::string>("--" + name, set, help);
  };
  add_text("alt", "What the picture shows, for those who cannot see it (default: the title)");
  add_text("fit", "Show all of a photo (the default), or crop it to cover the page")
      ->check(CLI::IsMember({"contain", "cover"}));
  add_text("viewer-eye", "The tracked eye (default: right)")
      ->check(CLI::IsMember({"right", "left", "centre"}));
  add_text("ipd", "The distance between the pupils (default: 64)")->type_name("MM")->check(between(20, 150));
  command
      .add_option_function<std::vector<std::string>>(
          "--viewpoint",
          [&job](const std::vector<std::string>& ways) {
            job.attributes.emplace_back("viewpoint", CLI::detail::join(ways, " "));
          },
          "What moves the view (default: pointer,tilt,drift)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->check(CLI::IsMember({"pointer", "tilt", "drift", "scroll", "none"}));
  for (const auto& [name, help] :
       {std::pair<std::string, const char*>{"anaglyph", "Draw for red and cyan glasses"},
        {"anchored", "Hold the scene still in the room as the device turns"},
        {"see-through", "Offer the rear camera behind a model"}})
    command.add_flag_callback("--" + name, [name, &job] { job.attributes.emplace_back(name, ""); }, help);
  command.add_flag("--tracking", job.tracking, "Offer head tracking, and put its files beside the page");
  CLI::Option* serve = command.add_flag_callback(
      "--serve", [&job] { job.serve_port = job.serve_port.value_or(0); },
      "Then show the page on this machine");
  command.add_option("--port", job.serve_port, "For --serve (default: any that is free)")
      ->check(between(1, 65'535))
      ->needs(serve);
}

}  // namespace

Run add_export_command(CLI::App& command) {
  const auto job = std::make_shared<ExportJob>();
  command.add_option("input", job->input, "A photo, a panorama, a 3D model or a built-in scene")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", job->output, "A page (.html), a scene (.glb), or with --tracking a folder")
      ->required()
      ->type_name("FILE");
  add_size_option(command, job->size,
                  "The largest sharp view (default: 2 MP), or a whole sphere (4096x2048)");
  command.add_option("--quality", job->quality, "Of the pictures inside (default: 77)")
      ->check(between(1, 100));
  add_page_options(command, *job);
  add_source_options(command, job->source);
  add_photo_options(command, job->photo);
  add_panorama_options(command, job->panorama, /*to_file=*/false);
  add_model_options(command, job->model);
  return [job, &command](const Monitor& monitor) {
    warn_of_idle_options(command, job->input, monitor);
    return run(*job, monitor);
  };
}

}  // namespace oriel::cli

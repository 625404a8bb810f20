#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <ranges>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "options.hpp"
#include "pipeline/render_job.hpp"

namespace oriel::cli {
namespace {

/// From `least` to `most` finite numbers with `separator` between them.
template <class Number>
std::vector<Number> numbers_in(const std::string& text, char separator, std::size_t least, std::size_t most) {
  std::vector<Number> numbers;
  for (const auto part : std::views::split(text, separator)) {
    Number value{};
    if (!CLI::detail::lexical_cast(CLI::detail::trim_copy({part.begin(), part.end()}), value)) return {};
    if (part.empty() || !(std::abs(static_cast<double>(value)) <= 1e6)) return {};
    numbers.push_back(value);
  }
  return numbers.size() < least || numbers.size() > most ? std::vector<Number>() : numbers;
}

/// Adds an option whose text `read` takes, or turns down by returning false.
template <class Read>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, const std::string& form,
                        const std::string& help, const Read& read) {
  const auto take = [=](const std::string& text) {
    if (!read(text)) throw CLI::ValidationError(name, text + " is not of the form " + form);
  };
  return command.add_option_function<std::string>(name, take, help)->type_name(form);
}

void add_motion_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Motion");
  add_choice<Motion>(command, "--motion", job.motion,
                     {{"sway", Motion::sway},
                      {"vertical", Motion::vertical},
                      {"circle", Motion::circle},
                      {"zoom", Motion::zoom}},
                     "The camera's loop (default: sway)");
  command.add_option("--intensity", job.intensity, "The size of the motion (default: 1)")
      ->check(between(0, 10));
  command.add_option("--duration", job.duration_s, "The length of the clip (default: 5)")
      ->type_name("SECONDS")
      ->check(between(0.001, 86'400));
  command.add_option("--time", job.time_s, "Make a still of this moment of the clip")
      ->type_name("SECONDS")
      ->check(between(0, 86'400));
}

void add_camera_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Camera");
  add_parsed(command, "--eye", "X,Y,Z", "One exact viewpoint in metres: right, up and back",
             [&](const std::string& text) {
               const std::vector v = numbers_in<float>(text, ',', 3, 3);
               if (!v.empty()) job.eye_m = vec3(v[0], v[1], v[2]);
               return !v.empty();
             });
  add_parsed(command, "--look", "YAW,PITCH[,ROLL]", "Degrees to the right, up and clockwise",
             [&](const std::string& text) {
               const std::vector v = numbers_in<float>(text, ',', 2, 3);
               if (!v.empty())
                 job.look = {.yaw_deg = v[0], .pitch_deg = v[1], .roll_deg = v.size() > 2 ? v[2] : 0};
               return !v.empty();
             });
  command.add_option("--focus", job.focus_m, "The distance that stays still (default: the subject's)")
      ->type_name("METRES|inf")
      ->check(between(1e-4, std::numeric_limits<double>::infinity()));
  command.add_option("--zoom", job.zoom, "1 is no crop (default: the least that hides the borders)")
      ->check(between(0.1, 100));
}

void add_output_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Output");
  add_parsed(command, "--size", "WxH", "The photo covers it (default: its own; video at most 1920 long)",
             [&](const std::string& text) {
               const std::vector v = numbers_in<double>(CLI::detail::to_lower(text), 'x', 2, 2);
               const auto is_side = [](double side) { return side >= 1 && side == std::floor(side); };
               if (v.empty() || !std::ranges::all_of(v, is_side)) return false;
               job.size = {.width = static_cast<int>(v[0]), .height = static_cast<int>(v[1])};
               return true;
             });
  command.add_option("--fps", job.video.fps, "Frames a second (default: 30)")->check(between(0.1, 1000));
  command.add_option("--crf", job.video.crf, "Video quality; lower is better (default: 18)");
  command
      .add_option("--encoder-preset", job.video.encoder_preset, "From ultrafast to veryslow (default: fast)")
      ->type_name("NAME");
}

void add_renderer_options(CLI::App& command, RenderJob& job) {
  command.option_defaults()->group("Renderer");
  add_choice<Method>(command, "--method", job.render.method,
                     {{"layers", Method::layers}, {"shift", Method::shift}, {"search", Method::search}},
                     "How the photo is warped (default: layers)");
  add_choice<Backend>(command, "--backend", job.backend,
                      {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"gpu", Backend::gpu}},
                      "auto takes a real GPU if there is one");
  add_choice<Fill>(command, "--fill", job.fill,
                   {{"patches", Fill::patches}, {"smooth", Fill::smooth}, {"lama", Fill::learned}},
                   "How hidden surfaces are coloured (default: patches)");
  command.add_flag("--show-holes", job.render.show_holes, "Paint in magenta what the photo never saw");
  add_choice<bool>(command, "--debug", job.debug_layers, {{"layers", true}},
                   "Also write the edges, matte and hidden layers as pictures");
}

}  // namespace

Run add_render_command(CLI::App& command) {
  const auto job = std::make_shared<RenderJob>();
  command.add_option("input", job->input, "The photo")->required()->type_name("FILE");
  command.add_option("-o,--output", job->output, "A video (.mp4, .y4m) or a still (.png, .jpg)")
      ->required()
      ->type_name("FILE");
  add_source_options(command, job->source);
  add_motion_options(command, *job);
  add_camera_options(command, *job);
  add_output_options(command, *job);
  add_renderer_options(command, *job);
  return [job](const Monitor& monitor) { return run(*job, monitor); };
}

}  // namespace oriel::cli

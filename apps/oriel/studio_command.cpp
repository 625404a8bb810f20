#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "io/input_file.hpp"
#include "io/web/preview.hpp"
#include "source/depth/depth_choice.hpp"
#include "source/depth/depth_estimate.hpp"
#include "source/faces/own_file.hpp"
#include "ui/browser.hpp"

namespace oriel::cli {
namespace {

/// A browser keeps a site's work by its port, so that must be the same each time.
constexpr int usual_studio_port = 8347;

struct StudioOptions {
  int port = usual_studio_port;
  bool stays_closed = false;
};

/// Each by its address. Nothing is looked up in the folder later, so no address can lead out of it.
Result<std::map<std::string, Reply>> files_of_studio() {
  const Path folder = own_file().parent_path().parent_path() / "share" / "oriel" / "studio";
  std::map<std::string, Reply> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
    if (entry.is_regular_file()) files["/" + utf8(entry.path().filename())] = {.file = entry.path()};
  if (!files.contains("/index.html"))
    return fail(Errc::unavailable, "{}: is missing; `make studio` builds it, and `make install` installs it",
                utf8(folder));
  files["/"] = files["/index.html"];
  return files;
}

/// Offers the file at `address`, and gives what the page knows it by.
Result<nlohmann::json> offer_file(const Path& file, const std::string& address,
                                  std::map<std::string, Reply>& files) {
  ORIEL_CHECK(read_bytes(file, 1));
  files["/" + address] = {.file = file, .type = "application/octet-stream"};
  const auto changed = std::filesystem::last_write_time(file).time_since_epoch();
  return nlohmann::json{{"address", address},
                        {"name", utf8(file.filename())},
                        {"version", formatted("{} {}", std::filesystem::file_size(file),
                                              static_cast<double>(changed.count()))}};
}

/// The input, and the depth map that goes with it.
Result<nlohmann::json> offer_input(const Job& job, std::map<std::string, Reply>& files) {
  nlohmann::json offered = nlohmann::json::object();
  if (job.inputs.empty()) return offered;
  const Path& input = job.inputs.front();
  if (is_video_name(input) || extension_of(input) == ".toml")
    return fail(Errc::bad_option,
                "{}: the studio opens a photo, or a .zip that it has saved; use `oriel render`", utf8(input));
  ORIEL_TRY(offered["input"], offer_file(input, "local/input", files));
  const std::optional<Path> depth =
      job.load.depth || job.load.depth_model ? job.load.depth : find_neighbour(input, Context());
  if (depth) {
    ORIEL_TRY(offered["depth"], offer_file(*depth, "local/depth", files));
  }
  return offered;
}

Result<> serve_studio(const Job& job, const StudioOptions& options, const Monitor& monitor) {
  ORIEL_TRY(auto files, files_of_studio());
  ORIEL_TRY(const nlohmann::json offered, offer_input(job, files));
  ORIEL_TRY(const NetworkSpec model, depth_network_of(job.load));
  const NetworkStore store = network_store(job.load);
  const auto find = [&](const std::string& path) -> std::optional<Reply> {
    if (path == "/local.json") {
      nlohmann::json local = offered;
      local["model"] = {{"address", "local/model"},
                        {"name", utf8(path_of(model.name).filename())},
                        {"megabytes", model.size_mb},
                        {"isHeld", store.holds(model)}};
      return Reply{.text = local.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                   .type = "application/json"};
    }
    if (path == "/local/model") {
      const Result<Path> file = store.fetch(model, {.cancelled = monitor.cancelled});
      return file ? Reply{.file = *file, .type = "application/octet-stream"}
                  : Reply{.text = file.error().message, .type = "text/plain", .is_failure = true};
    }
    const auto found = files.find(path);
    return found == files.end() ? std::nullopt : std::optional(found->second);
  };
  const auto open_page = [&](const std::string& address) {
    if (!options.stays_closed && !viewer::open_in_browser(address))
      monitor.warn("no browser could be started; open that address in one");
  };
  return serve({.find = find, .port = options.port, .is_isolated = true, .on_ready = open_page}, monitor);
}

}  // namespace

Run add_studio_command(CLI::App& command) {
  const auto job = std::make_shared<Job>();
  const auto options = std::make_shared<StudioOptions>();
  CLI::Option* const input = add_input(command, *job, "A photo, or a project that the studio has saved");
  command
      .add_option_function<Path>(
          "--depth", [job](const Path& file) { job->load.depth = file; },
          "Depth map, stretched over the photo")
      ->type_name("FILE")
      ->check(not_empty)
      ->needs(input);
  command
      .add_option_function<std::string>(
          "--depth-model", [job](const std::string& name) { job->load.depth_model = name; },
          "Estimate the depth with this model; see `oriel models`")
      ->type_name("NAME|FILE")
      ->check(not_empty);
  command
      .add_option("--port", options->port, "A browser keeps your work by port; 0 takes any (default: 8347)")
      ->check(CLI::Range(0, 65'535).description(""));
  command.add_flag("--no-open", options->stays_closed, "Only print the address, and start no browser");
  return with_table(command, command::models, job, [options](const Job& whole, const Monitor& monitor) {
    return serve_studio(whole, *options, monitor);
  });
}

}  // namespace oriel::cli

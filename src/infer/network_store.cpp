#include "infer/network_store.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <set>

#include "core/formatted.hpp"
#include "infer/hub.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

/// Strict, because the name becomes part of an address and of a path.
bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./").contains(static_cast<char>(c));
  };
  return !name.empty() && std::ranges::all_of(name, is_plain) && !name.contains("..") && name != ".";
}

bool is_repository(std::string_view name) {
  return is_plain_name(name) && std::ranges::count(name, '/') == 1 &&
         std::isalnum(static_cast<unsigned char>(name.front())) != 0 && !name.ends_with('/') &&
         extension_of(name) != ".onnx";
}

Path place_of(const NetworkStore& store, const NetworkSpec& model, const Path& file) {
  return model.repository.empty() ? file : store.folder / model.repository / file;
}

bool is_file(const Path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

/// The files beside a graph that hold its weights. In ONNX's protobuf, each such tensor has the key
/// "location" and then a value, which is all that is looked for here. A name that could leave the folder is
/// left out.
std::set<std::string> weight_files_named_in(const Path& graph) {
  constexpr std::string_view key = "\x0a\x08location\x12";
  constexpr std::size_t longest_entry = key.size() + 128;  // A longer name's length would take two bytes.
  constexpr std::size_t step = 1 << 20;
  std::set<std::string> names;
  std::ifstream stream(graph, std::ios::binary);
  std::string block(step + longest_entry, '\0');
  for (std::streamoff start = 0; stream.seekg(start); start += step) {
    const std::string_view bytes(block.data(), stream.read(block.data(), std::ssize(block)).gcount());
    for (std::size_t at = 0; (at = bytes.find(key, at)) != std::string_view::npos;) {
      at += key.size();
      if (at == bytes.size()) break;
      const std::size_t length = static_cast<unsigned char>(bytes[at]);
      const std::string_view name = bytes.substr(at + 1, length);
      if (name.size() == length && is_plain_name(name) && !name.contains('/')) names.emplace(name);
    }
  }
  return names;
}

Result<> fetch_file(const NetworkStore& store, const NetworkSpec& model, const Path& file,
                    const Monitor& monitor) {
  const Path place = place_of(store, model, file);
  if (is_file(place)) return {};
  const std::string url =
      formatted("{}/{}/resolve/{}/{}", store.hub, model.repository, model.revision, file.generic_string());
  if (store.offline)
    return fail(Errc::unavailable,
                "{} is not downloaded and HF_HUB_OFFLINE is set; unset it, or save {} as {}", model.name, url,
                utf8(place));
  std::error_code error;
  fs::create_directories(place.parent_path(), error);
  if (error)
    return fail(Errc::io_failed, "{}: cannot hold models ({}); choose another folder with --model-dir",
                utf8(store.folder), error.message());
  const Result<> done = download_verified(url, store.token, place, monitor);
  if (done || done.error().code == Errc::cancelled) return done;
  return fail(done.error().code, "{} cannot be downloaded ({}); try again, or save {} as {}", model.name,
              done.error().message, url, utf8(place));
}

}  // namespace

const std::vector<NetworkSpec>& network_catalogue() {
  using enum NetworkKind;
  static const std::vector<NetworkSpec> models{{std::string(default_depth_model),
                                                depth_anything_v2,
                                                "onnx-community/depth-anything-v2-small",
                                                {"onnx/model.onnx"},
                                                99,
                                                "Apache-2.0",
                                                "4472b7362082ad9968fee890ca0f1e5aca36b93d"},
                                               {"depth-anything-v3-small",
                                                depth_anything_v3,
                                                "onnx-community/depth-anything-v3-small",
                                                {"onnx/model.onnx", "onnx/model.onnx_data"},
                                                105,
                                                "Apache-2.0"},
                                               {"dpt-hybrid-midas",
                                                dpt,
                                                "Xenova/dpt-hybrid-midas",
                                                {"onnx/model.onnx"},
                                                533,
                                                "Apache-2.0 (base model)"},
                                               {"lama",
                                                lama,
                                                "Carve/LaMa-ONNX",
                                                {"lama_fp32.onnx"},
                                                208,
                                                "Apache-2.0",
                                                "c3c0c9e468934d62e79c329e35d82dd09ff8c444"}};
  return models;
}

Result<NetworkSpec> find_network(std::string_view name) {
  for (const NetworkSpec& model : network_catalogue())
    if (name == model.name || name == model.repository) return model;
  const Path file(std::u8string(name.begin(), name.end()));
  if (is_file(file)) return NetworkSpec{.name = std::string(name), .files = {file}};
  if (is_repository(name))
    return NetworkSpec{
        .name = std::string(name), .repository = std::string(name), .files = {"onnx/model.onnx"}};
  return fail(Errc::not_found, "{}: no such model or file; `oriel models` lists the names", name);
}

Path cache_folder() {
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"})
    if (const auto folder = variable(name)) return Path(*folder) / "oriel";
  return Path(variable("HOME").value_or(".")) / ".cache" / "oriel";
}

NetworkStore NetworkStore::from_environment() {
  std::string hub = variable("HF_ENDPOINT").value_or("https://huggingface.co");
  if (hub.ends_with('/')) hub.pop_back();
  const auto chosen = variable("ORIEL_MODEL_DIR");
  // A token that was read from a file often ends in a line break, which would end its header.
  std::string token = variable("HF_TOKEN").value_or("");
  std::erase_if(token, [](unsigned char c) { return c <= ' '; });
  constexpr auto yes = std::to_array<std::string_view>({"1", "on", "yes", "true"});
  return {.folder = chosen ? Path(*chosen) : cache_folder() / "models",
          .hub = hub,
          .token = token,
          .offline = std::ranges::contains(yes, lower_case(variable("HF_HUB_OFFLINE").value_or("")))};
}

bool NetworkStore::holds(const NetworkSpec& model) const {
  return std::ranges::all_of(model.files,
                             [&](const Path& file) { return is_file(place_of(*this, model, file)); });
}

Result<Path> NetworkStore::fetch(const NetworkSpec& model, const Monitor& monitor) const {
  if (!offline && !holds(model))
    monitor.note(formatted("downloading {}{} to {}", model.name,
                           model.size_mb > 0 ? formatted(" ({} MB, {})", model.size_mb, model.licence) : "",
                           utf8(folder)));
  for (const Path& file : model.files) ORIEL_CHECK(fetch_file(*this, model, file, monitor));
  Path graph = place_of(*this, model, model.files.front());
  // The catalogue lists all of a model's files. For any other repository, only its graph can.
  if (!model.repository.empty() && model.size_mb == 0)
    for (const std::string& name : weight_files_named_in(graph))
      ORIEL_CHECK(fetch_file(*this, model, model.files.front().parent_path() / name, monitor));
  return graph;
}

}  // namespace oriel

#include "infer/model_store.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdlib>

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
bool is_repository(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./").contains(static_cast<char>(c));
  };
  return std::ranges::all_of(name, is_plain) && std::ranges::count(name, '/') == 1 && !name.contains("..") &&
         std::isalnum(static_cast<unsigned char>(name.front())) != 0 && !name.ends_with('/') &&
         extension_of(name) != ".onnx";
}

Path place_of(const ModelStore& store, const Model& model, const Path& file) {
  return model.repository.empty() ? file : store.folder / model.repository / file;
}

bool is_file(const Path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

/// Removes what a killed download has left. A running one writes at least every half minute.
void remove_abandoned_downloads(const Path& folder) {
  const auto cutoff = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
    if (utf8(entry.path().filename()).starts_with(".oriel-") && entry.last_write_time(ignored) < cutoff)
      fs::remove(entry.path(), ignored);
}

}  // namespace

const std::vector<Model>& model_catalogue() {
  using enum ModelKind;
  static const std::vector<Model> models{
      {std::string(default_depth_model),
       depth_anything_v2,
       "onnx-community/depth-anything-v2-small",
       {"onnx/model.onnx"},
       99,
       "Apache-2.0"},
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
      {"lama", lama, "Carve/LaMa-ONNX", {"lama_fp32.onnx"}, 208, "Apache-2.0"}};
  return models;
}

Result<Model> find_model(std::string_view name) {
  for (const Model& model : model_catalogue())
    if (name == model.name || name == model.repository) return model;
  const Path file(std::u8string(name.begin(), name.end()));
  if (is_file(file)) return Model{.name = std::string(name), .files = {file}};
  if (is_repository(name))
    return Model{.name = std::string(name), .repository = std::string(name), .files = {"onnx/model.onnx"}};
  return fail(Errc::not_found, "{}: no such model or file; `oriel models` lists the names", name);
}

Path cache_folder() {
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"})
    if (const auto folder = variable(name)) return Path(*folder) / "oriel";
  return Path(variable("HOME").value_or(".")) / ".cache" / "oriel";
}

ModelStore ModelStore::from_environment() {
  std::string hub = variable("HF_ENDPOINT").value_or("https://huggingface.co");
  if (hub.ends_with('/')) hub.pop_back();
  const auto chosen = variable("ORIEL_MODEL_DIR");
  return {.folder = chosen ? Path(*chosen) : cache_folder() / "models", .hub = hub};
}

bool ModelStore::holds(const Model& model) const {
  return std::ranges::all_of(model.files,
                             [&](const Path& file) { return is_file(place_of(*this, model, file)); });
}

Result<Path> ModelStore::fetch(const Model& model, const Monitor& monitor) const {
  if (!holds(model))
    monitor.note(formatted("downloading {}{} to {}", model.name,
                           model.size_mb > 0 ? formatted(" ({} MB, {})", model.size_mb, model.licence) : "",
                           utf8(folder)));
  for (const Path& file : model.files) {
    const Path place = place_of(*this, model, file);
    if (is_file(place)) continue;
    std::error_code error;
    fs::create_directories(place.parent_path(), error);
    if (error)
      return fail(Errc::io_failed, "{}: cannot hold models ({}); choose another folder with --model-dir",
                  utf8(folder), error.message());
    remove_abandoned_downloads(place.parent_path());

    const std::string url = formatted("{}/{}/resolve/main/{}", hub, model.repository, file.generic_string());
    ORIEL_TRY(StagedFile staged, StagedFile::create(place));
    if (const Result<> done = download_verified(url, std::move(staged), monitor); !done) {
      if (done.error().code == Errc::cancelled) return std::unexpected(done.error());
      return fail(done.error().code, "{}: cannot be downloaded ({}); try again, or save {} as {}", model.name,
                  done.error().message, url, utf8(place));
    }
  }
  return place_of(*this, model, model.files.front());
}

}  // namespace oriel

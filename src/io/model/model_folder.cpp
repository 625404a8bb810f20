#include "io/model/model_folder.hpp"

#include <algorithm>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/image/picture.hpp"
#include "io/input_file.hpp"

namespace oriel::model_io {
namespace {

namespace fs = std::filesystem;

Path path_of(std::string_view reference) {
  std::u8string text(reference.begin(), reference.end());
  std::ranges::replace(text, u8'\\', u8'/');
  return Path(text).lexically_normal();
}

/// An empty path if there is none.
Path find_ignoring_case(const Path& folder, const Path& name) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    if (lower_case(utf8(entry->path().filename())) == lower_case(utf8(name))) return entry->path().filename();
  return {};
}

}  // namespace

ModelFolder::ModelFolder(const Path& model, const Monitor& monitor)
    : monitor_(&monitor),
      model_name_(utf8(model)),
      folder_(model.has_parent_path() ? model.parent_path() : "."),
      files_{model} {}

Result<std::string> ModelFolder::read_counted(const Path& file) {
  std::error_code error;
  if (const std::uintmax_t size = fs::file_size(file, error); !error) bytes_ += size;
  ORIEL_CHECK(check_limit(bytes_, limits::scene_bytes, "bytes in its files"));
  return read_bytes(file);
}

Result<std::string> ModelFolder::read_model() { return read_counted(files_.front()); }

bool ModelFolder::holds(const Path& file) const {
  std::error_code error;  // Links are followed, so that one cannot lead out.
  const Path inside =
      fs::weakly_canonical(file, error).lexically_relative(fs::weakly_canonical(folder_, error));
  return !inside.empty() && *inside.begin() != "..";
}

Result<Path> ModelFolder::locate(std::string_view reference) {
  Path file = (folder_ / path_of(reference)).lexically_normal();
  // A colon marks a web address or a drive.
  if (reference.contains(':') || !holds(fs::absolute(file)))
    return fail(Errc::bad_file, "{}: names {}, which is outside its folder; put that file beside the model",
                model_name_, reference);
  if (!std::ranges::contains(files_, file)) files_.push_back(file);
  return file;
}

Result<std::string> ModelFolder::read(std::string_view reference) {
  ORIEL_TRY(const Path file, locate(reference));
  Result<std::string> bytes = read_counted(file);
  if (!bytes && bytes.error().code == Errc::not_found)
    return fail(Errc::not_found, "{}: needs {}, which is missing; put that file beside the model",
                model_name_, reference);
  return bytes;
}

std::string ModelFolder::relocated(std::string_view reference) const {
  const Path written = path_of(reference);
  std::error_code error;
  if (!reference.contains(':') && holds(folder_ / written) && fs::exists(folder_ / written, error))
    return std::string(reference);
  for (const Path& place : {Path(), find_ignoring_case(folder_, "textures")})
    if (const Path name = find_ignoring_case(folder_ / place, written.filename()); !name.empty())
      return utf8(place / name);
  return std::string(reference);
}

Result<int> ModelFolder::image(const std::string& label,
                               const std::function<Result<std::string>()>& read_bytes) {
  if (const auto known = images_by_label_.find(label); known != images_by_label_.end()) return known->second;
  ORIEL_CHECK(check_cancelled());
  const auto decode = [&]() -> Result<int> {
    ORIEL_TRY(std::string bytes, read_bytes());
    ORIEL_TRY(const Picture picture,
              open_picture(Path(formatted("{}: {}", model_name_, label)), std::move(bytes)));
    ORIEL_CHECK(check_limit(texels_ + picture.whole.area(), limits::scene_texels, "pixels in its textures"));
    ORIEL_TRY(Image<Rgba8> pixels, read_texture(picture));
    return add_image(std::move(pixels));
  };
  Result<int> place = decode();
  if (!place && place.error().code == Errc::too_large) return place;
  if (!place) warn(place.error().message + " (drawn without that texture)");
  return images_by_label_[label] = place.value_or(-1);
}

Result<int> ModelFolder::add_image(Image<Rgba8> image) {
  texels_ += image.size().area();
  ORIEL_CHECK(check_limit(texels_, limits::scene_texels, "pixels in its textures"));
  images_.push_back(std::move(image));
  return static_cast<int>(images_.size()) - 1;
}

void ModelFolder::warn(const std::string& line) {
  if (warnings_.insert(line).second) monitor_->warn(line);
}

std::unexpected<Error> ModelFolder::damaged(std::string_view cause) const {
  std::string line(cause.substr(0, 200));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
  return fail(Errc::bad_file, "{}: is damaged or cut short ({}); copy or export it again", model_name_, line);
}

std::unexpected<Error> ModelFolder::nothing_to_draw() const {
  return fail(Errc::bad_file, "{}: has no triangles to draw; export it with its meshes", model_name_);
}

Result<> ModelFolder::check_limit(std::uint64_t count, std::uint64_t most, std::string_view things) const {
  if (count <= most) return {};
  return fail(Errc::too_large, "{}: has more than {} {}, which is the limit; simplify it", model_name_, most,
              things);
}

Result<> ModelFolder::check_cancelled() const {
  if (monitor_->cancelled()) return fail(Errc::cancelled, "cancelled");
  return {};
}

}  // namespace oriel::model_io

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "oriel/image.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel::model_io {

/// The one way from a model to other files. It keeps reading within the model's folder and within the limits,
/// and it collects the images and the names of the files.
class ModelFolder {
 public:
  ModelFolder(const Path& model, const Monitor& monitor);

  [[nodiscard]] const std::string& model_name() const { return model_name_; }
  [[nodiscard]] const std::vector<Path>& files() const { return files_; }

  [[nodiscard]] Result<std::string> read_model();
  /// Adds a file to `files`. `reference` is its path as the model writes it, with either kind of slash.
  [[nodiscard]] Result<Path> locate(std::string_view reference);
  /// The same, and reads it.
  [[nodiscard]] Result<std::string> read(std::string_view reference);
  /// OBJ and FBX often keep paths from their author's machine. If such a path leads nowhere, this gives the
  /// file of that name, in any letter case, beside the model or in a folder named "textures".
  [[nodiscard]] std::string relocated(std::string_view reference) const;

  /// The place among the images of the one that `read_bytes` gives, which is called once for each `label`.
  /// For one that cannot be read it is -1, with a warning. Fails only at a limit or when cancelled.
  [[nodiscard]] Result<int> image(const std::string& label,
                                  const std::function<Result<std::string>()>& read_bytes);
  [[nodiscard]] const Image<Rgba8>& image(int place) const { return images_[place]; }
  [[nodiscard]] Result<int> add_image(Image<Rgba8> image);
  [[nodiscard]] std::vector<Image<Rgba8>> take_images() { return std::move(images_); }

  /// Says each line once.
  void warn(const std::string& line);
  [[nodiscard]] std::unexpected<Error> damaged(std::string_view cause) const;
  [[nodiscard]] std::unexpected<Error> nothing_to_draw() const;
  /// Fails with Errc::too_large if `count` of `things` is more than `most`.
  [[nodiscard]] Result<> check_limit(std::uint64_t count, std::uint64_t most, std::string_view things) const;
  [[nodiscard]] Result<> check_cancelled() const;

 private:
  [[nodiscard]] Result<std::string> read_counted(const Path& file);
  [[nodiscard]] bool holds(const Path& file) const;

  const Monitor* monitor_;
  std::string model_name_;
  Path folder_;
  std::vector<Path> files_;
  std::uint64_t bytes_ = 0;
  std::uint64_t texels_ = 0;
  std::vector<Image<Rgba8>> images_;
  std::map<std::string, int> images_by_label_;
  std::set<std::string> warnings_;
};

}  // namespace oriel::model_io

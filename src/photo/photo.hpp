#pragma once

#include <filesystem>
#include <mutex>

#include "oriel/photo.hpp"
#include "photo/layers.hpp"
#include "view/subject.hpp"

namespace oriel {

using FindFaces = std::function<Result<std::vector<FacePlace>>(ImageView<const Rgba8> picture)>;
/// As `find_subject`, with one photo's colours and faces.
using FindSubject = std::function<Result<Subject>(ImageView<const float> inverse_depth)>;

struct Photo::Impl {
  Size size;
  float fov_deg = 0;
  Image<float> inverse_depth;
  /// As `make_still_layers`, with the photo's colours.
  std::function<Result<PhotoLayers>(ImageView<const float> inverse_depth, const Coverage&,
                                    const LayerOptions&, Backend, const Monitor&)>
      make_layers;
  FindSubject find_subject;
  std::vector<std::filesystem::path> files;  ///< That it was read from, which no output may replace.
  mutable std::mutex finding;
  mutable std::optional<Subject> found;

  /// It is looked for when it is first needed, and only once.
  [[nodiscard]] Result<Subject> subject() const;
};

/// As the public one, which finds no faces because it has no networks to run.
[[nodiscard]] Result<Photo> make_photo(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                       const PhotoOptions& options, const FindFaces& find_faces);

/// Horizontal: that of an ordinary lens, which sees 60 degrees on the long side.
[[nodiscard]] float usual_fov_deg(Size photo);

[[nodiscard]] PhotoCamera camera_of(Size photo, float fov_deg);

/// Checks the caller's map and options, and gives what `Photo::inverse_depth` promises.
[[nodiscard]] Result<Image<float>> inverse_depth_of(ImageView<const float> depth,
                                                    const PhotoOptions& options);

}  // namespace oriel

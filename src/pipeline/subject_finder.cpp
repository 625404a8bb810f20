#include "pipeline/subject_finder.hpp"

#include "core/reuse.hpp"
#include "oriel/files.hpp"
#include "pipeline/face_models.hpp"

namespace oriel {
namespace {

/// None in a build without the face models.
Result<std::vector<FacePlace>> faces_in(ImageView<const Rgba8> picture) {
  if (!check_face_models()) return {};
  ORIEL_TRY(const auto networks, reused<FaceNetworks>("face networks", load_face_networks_on_demand));
  return locate_faces(*networks, picture);
}

}  // namespace

FindSubject subject_finder(const Source& source) {
  if (source.footage != nullptr)
    return [](ImageView<const float> inverse_depth) { return find_subject(inverse_depth); };
  return [picture = source.picture,
          size = survey_size(source.size)](ImageView<const float> inverse_depth) -> Result<Subject> {
    ORIEL_TRY(const Image<Rgba8> small,
              read_colour(picture, size, {.width = size.width, .height = size.height}));
    ORIEL_TRY(const std::vector<FacePlace> faces, faces_in(small));
    return find_subject(inverse_depth, small, faces);
  };
}

Result<Photo> load(ImageView<const Rgba8> colour, ImageView<const float> depth, const PhotoOptions& options) {
  return make_photo(colour, depth, options, faces_in);
}

}  // namespace oriel

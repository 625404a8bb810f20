#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/camera.hpp"
#include "view/subject.hpp"

// Faces in a picture, by MediaPipe's BlazeFace (Bazarevsky et al. 2019) and Attention Mesh (Grishchenko et
// al. 2020). Pixel centres are at whole numbers. Left and right are the person's own, in an unmirrored
// picture.

namespace oriel {

/// From a square picture, as planes of red, green and blue, to all of a model's outputs.
using Network = std::function<Result<std::vector<std::vector<float>>>(std::vector<float> planes)>;

/// The models as scripts/convert_face_models.py writes them.
struct FaceNetworks {
  Network detector;
  Network mesh;
};

/// A square part of a picture, which may reach outside it.
struct Square {
  vec2 centre_px{0};
  float side_px = 0;
  float angle = 0;  ///< Clockwise, in radians.
};

struct FaceEye {
  vec2 iris_px;
  vec2 iris_radii_px;  ///< Along the eye, and across it.
  /// The opening: from the outer corner along the lower lid to the inner corner, which is point 8, and back
  /// along the upper lid.
  std::array<vec2, 16> lids_px;

  [[nodiscard]] vec2 middle_px() const { return (lids_px[0] + lids_px[8]) / 2.f; }
  [[nodiscard]] float lid_gap_px() const;
};

struct Face {
  /// z runs away from the camera, on the scale of x and y, from a zero near the middle of the head.
  std::array<vec3, 468> mesh_px;
  FaceEye left;
  FaceEye right;
  float presence = 0;  ///< The logit of its being a face.
  Square square;       ///< Where the mesh model likes to find this face.
};

/// Squares that probably hold a face, largest first. It sees faces of about a tenth of `area` and more, and
/// within 45 degrees of its angle.
[[nodiscard]] Result<std::vector<Square>> detect_faces(const FaceNetworks& networks,
                                                       ImageView<const Rgba8> picture, const Square& area);

/// Overlapping areas for `detect_faces` that cover a picture, each `1 / zoom` of its longer side.
[[nodiscard]] std::vector<Square> search_areas(Size picture, int zoom, float angle = 0);

/// The face that about fills `square`, if there is one.
[[nodiscard]] Result<std::optional<Face>> fit_face(const FaceNetworks& networks,
                                                   ImageView<const Rgba8> picture, const Square& square);

/// The same from a rough square, such as the detector's. It fits twice, and must be surer.
[[nodiscard]] Result<std::optional<Face>> fit_new_face(const FaceNetworks& networks,
                                                       ImageView<const Rgba8> picture, const Square& square);

/// Whether two squares are round one face.
[[nodiscard]] bool same_face(const Square& a, const Square& b);

/// Every upright face of a still picture, down to about a thirtieth of its longer side; largest first.
[[nodiscard]] Result<std::vector<Face>> find_faces(const FaceNetworks& networks,
                                                   ImageView<const Rgba8> picture);

/// Only where those faces are, which is quicker, and holds for faces in profile too. The networks are run
/// from several threads.
[[nodiscard]] Result<std::vector<FacePlace>> locate_faces(const FaceNetworks& networks,
                                                          ImageView<const Rgba8> picture);

}  // namespace oriel

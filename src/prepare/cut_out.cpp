#include "prepare/cut_out.hpp"

#include "prepare/deepen.hpp"
#include "prepare/filler.hpp"
#include "prepare/outlines.hpp"

namespace oriel {
namespace {

/// Between the two surfaces of `subject_as_depth`.
constexpr float halfway = full_disparity / 2;

/// A depth map of two surfaces, the subject at 1 and all else at 0, whose edges are as unsure as the photo's
/// own map's. The photo can then place the whole outline, even where depth has no step.
Image<float> subject_as_depth(ImageView<const float> inverse_depth, const SubjectRegion& region) {
  const Size size = inverse_depth.size();
  Image<float> shares(size);
  parallel_texels(size, [&](Point p) {
    at(shares, p) = region.share_at((vec2(p) + 0.5f) / extent_of(size), at(inverse_depth, p));
  });
  const EdgeSurvey edges = survey_edges(inverse_depth, disparity_scale(inverse_depth, 0).per_unit);
  if (edges.is_blurred()) blur(shares, static_cast<int>(edges.width / 2));
  return shares;
}

/// Leaves the texels where the subject meets the rest. A render also takes a wide fringe along, so that no
/// glow stays behind, but over another background that fringe would show as a haze.
void keep_outline(OutlinedDepth& outlined) {
  constexpr float rim_share = 0.001f;
  const Size size = outlined.disparity.size();
  std::erase_if(outlined.matte,
                [](const MatteTexel& texel) { return texel.near < halfway || texel.far > halfway; });
  Mask shown(size);
  parallel_texels(size, [&](Point p) { at(shown, p) = at(outlined.disparity, p) > halfway ? 1 : 0; });
  for (const MatteTexel& texel : outlined.matte) at(shown, texel.at) = texel.foreground.a > 0 ? 1 : 0;
  const Mask rim = dilated(shown, 1 + static_cast<int>(rim_share * side_of(size)));
  std::erase_if(outlined.matte, [&](const MatteTexel& texel) { return at(rim, texel.at) == 0; });
}

}  // namespace

Image<float> refined_depth(const PhotoPart& photo) {
  const DisparityScale scale = disparity_scale(photo.inverse_depth, photo.least_span);
  Image<float> depth = place_outlines(photo, scale).disparity;
  for (float& value : depth.pixels()) value = scale.inverse_depth_of(std::clamp(value, 0.0f, scale.most));
  return depth;
}

Result<SubjectAndPlate> cut_out(const PhotoPart& photo, const SubjectRegion& region,
                                const PrepareOptions& options, const Monitor& monitor) {
  const Size size = photo.colour.size();
  const Image<float> shares = subject_as_depth(photo.inverse_depth, region);
  PhotoPart two_surfaces = photo;
  two_surfaces.inverse_depth = shares;
  OutlinedDepth outlined = place_outlines(two_surfaces, {.per_unit = full_disparity, .most = full_disparity});
  if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the subject was being cut out");
  keep_outline(outlined);

  Sheet subject{.colour = Image<Rgba8>(size)};
  Mask holes(size);
  parallel_texels(size, [&](Point p) {
    at(holes, p) = at(outlined.disparity, p) > halfway ? 1 : 0;
    at(subject.colour, p) = at(holes, p) != 0 ? to_texel(rgb(at(photo.colour, p))) : Rgba8();
  });
  // The fill goes by colour alone. So far from an outline, hidden depth is too much of a guess to help it.
  Sheet plate{.colour = Image<Rgba8>(photo.colour), .disparity = std::move(outlined.disparity)};
  std::ranges::fill(plate.disparity.pixels(), 0.0f);
  for (Rgba8& texel : plate.colour.pixels()) texel.a = 255;
  Mask mixed = holes.clone();
  parallel_each(outlined.matte, [&](const MatteTexel& texel) {
    const std::optional<Rgba8> background = visible_background(texel);
    at(subject.colour, texel.at) = texel.foreground;
    at(plate.colour, texel.at) = background.value_or(to_texel(rgb(texel.seen)));
    at(holes, texel.at) = background ? 0 : 1;
    at(mixed, texel.at) = 1;
  });

  const Filler filler(options,
                      [&] { return patch_library(plate, mixed, photo.colour, Point(0), side_of(size)); });
  ORIEL_CHECK(filler.fill(plate, holes, 0));
  parallel_each(outlined.matte, [&](const MatteTexel& texel) {
    unmix(texel, at(subject.colour, texel.at), at(plate.colour, texel.at));
  });
  filler.mark(plate, holes, &subject);
  return SubjectAndPlate{.subject = std::move(subject.colour), .plate = std::move(plate.colour)};
}

DeepSubjectAndPlate deepened(const SubjectAndPlate& layers, const PhotoPart& photo, const DeepView& deep) {
  const Size size = photo.colour.size();
  LayeredImage scene{.size = size, .colour = Image<Rgba8>({size.width, 2 * size.height}), .lens = photo.lens};
  std::ranges::copy(layers.subject.pixels(), scene.colour.row(0));
  std::ranges::copy(layers.plate.pixels(), scene.colour.row(size.height));
  deepen(scene, photo, deep);
  return {.subject = Image<Rgba16>(scene.deep.view().crop(scene.layer_area(0))),
          .plate = Image<Rgba16>(scene.deep.view().crop(scene.layer_area(1)))};
}

}  // namespace oriel

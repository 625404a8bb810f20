#include "source/depth/measured_depth.hpp"

#include <utility>

#include "core/formatted.hpp"
#include "source/depth/depth_meaning.hpp"
#include "source/depth/sphere_placement.hpp"
#include "view/layout.hpp"

namespace oriel {
namespace {

Result<Image<Rgba8>> read_for_matching(const Picture& eye) {
  const Size size = matching_size(eye.region.size());
  return read_colour(eye, size, {.width = size.width, .height = size.height});
}

Result<> fill_with_model(PairDepth& depth, const DepthChoice& choice, const Monitor& monitor) {
  ORIEL_TRY(DepthMap map, choice.read(monitor));
  // An estimate of what is between black bars does not lie over the eye.
  if (map.area) return {};
  const std::optional<Image<float>> estimate = to_inverse_depth(std::move(map), {});
  if (!estimate) return {};
  fill_from_estimate(depth[0],
                     Image<float>(estimate->view().crop(eye_area(estimate->size(), choice.picture, 0))));
  // The areas are wide and blank, so it does not matter that the right eye sees them a little to one side.
  fill_from_estimate(depth[1], depth[0].inverse_depth);
  return {};
}

}  // namespace

StereoRig rig_of(const Picture& left, std::optional<float> stated_baseline_m, const LoadOptions& options) {
  return {.baseline_m = options.input_baseline_m.value_or(stated_baseline_m.value_or(usual_baseline_m)),
          .fov_deg = field_of_view_deg(left, options),
          .part = left.is_equirect ? left.part : std::nullopt};
}

void give_up_pair(DepthChoice& choice, PairFault fault, const Monitor& monitor) {
  constexpr std::array causes{"show too little detail to be matched", "do not show the same scene",
                              "are the same picture"};
  monitor.warn(formatted("{}: its two eyes {}, so its depth is estimated instead{}",
                         utf8(choice.picture.file), causes.at(std::to_underlying(fault)),
                         fault == PairFault::unrelated ? "; check --input-stereo" : ""));
  choice.origin = DepthOrigin::estimated;
  choice.description = choice.pair->estimate;
  choice.pair.reset();
}

void warn_of_swapped_eyes(const Picture& picture, const Monitor& monitor) {
  monitor.warn(formatted("{}: its right eye comes first, so the two are swapped back", utf8(picture.file)));
}

Image<float> map_for(const Picture& picture, const PairDepth& depth) {
  if (picture.eyes == EyeLayout::mono) return depth[0].inverse_depth.clone();
  Size size = depth[0].inverse_depth.size();
  (picture.eyes == EyeLayout::side_by_side ? size.width : size.height) *= 2;
  Image<float> both(size);
  for (const int eye : {0, 1}) {
    const ImageView<float> half = both.view().crop(eye_area(size, picture, eye));
    for (int y = 0; y < half.height(); ++y)
      std::copy_n(depth.at(eye).inverse_depth.row(y), half.width(), half.row(y));
  }
  return both;
}

Result<std::optional<RgbdPicture>> read_pair(DepthChoice& choice, const LoadOptions& options,
                                             const Monitor& monitor) {
  std::array<Picture, 2> eyes = choice.pair->eyes;
  const StereoRig rig = rig_of(eyes[0], choice.pair->baseline_m, options);
  ORIEL_TRY(Image<Rgba8> left, read_for_matching(eyes[0]));
  ORIEL_TRY(Image<Rgba8> right, read_for_matching(eyes[1]));
  const std::expected<PairSurvey, PairFault> survey = survey_pair({left, right}, rig);
  if (!survey) {
    give_up_pair(choice, survey.error(), monitor);
    return std::nullopt;
  }
  if (survey->swapped) {
    warn_of_swapped_eyes(choice.picture, monitor);
    std::swap(left, right);
    std::swap(eyes[0], eyes[1]);
    if (choice.picture.eyes == EyeLayout::mono) {
      choice.picture = eyes[0];
    } else {
      choice.picture.right_eye_first = true;
    }
  }
  describe_depth({}, choice, options, monitor);
  PairDepth depth = measure_depth({left, right}, survey->alignment, rig);
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  if (options.depth_model) ORIEL_CHECK(fill_with_model(depth, choice, monitor));

  // The caller may change its folder before the colour is read.
  eyes[1].file = std::filesystem::absolute(eyes[1].file);
  RgbdPicture source{.size = choice.picture.region.size(),
                     .fov_deg = rig.fov_deg,
                     .inverse_depth = map_for(choice.picture, depth),
                     .picture = choice.picture};
  source.right_eye = std::make_shared<const RightEye>(eyes[1], survey->alignment,
                                                      std::move(depth[1].inverse_depth), rig.baseline_m);
  return source;
}

}  // namespace oriel

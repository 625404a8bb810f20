#pragma once

#include <functional>
#include <mutex>

#include "engine/source.hpp"
#include "prepare/subject_region.hpp"
#include "source/photo/repairs.hpp"
#include "view/subject.hpp"
#include "view/window_photo.hpp"

namespace oriel {

/// Draws a portrait's eyes over a finished view.
using DrawEyes =
    std::function<Result<>(const PhotoInWindow&, const FrameState&, const View&, const RenderTarget&)>;

/// The right eye of a stereo photo, as a twin of the left eye's camera would have taken it.
struct SecondPhoto {
  float x_m = 0;
  std::shared_ptr<const Image<float>> inverse_depth;
  ColourSource colours;
};

/// A flat picture and its depth. Whatever takes a file or a network is a function, so that this needs
/// neither.
struct PhotoData {
  Size size;
  float fov_deg = 0;  ///< Horizontal.
  Image<float> inverse_depth;
  std::optional<InverseDepthRange> changing_depth;  ///< As in `PhotoCamera`.
  std::optional<Size> with_bars;                    ///< Its size before black bars were taken off.
  ColourSource colours;
  Cutouts cutouts;  ///< `photo_source` applies them to the colours.
  std::optional<SecondPhoto> right_eye{};

  /// The first arguments are `colours`, and `inverse_depth` or in a window its relief.
  std::function<decltype(make_still_layers)> make_layers = make_still_layers;
  /// May be null.
  Result<std::vector<FacePlace>> (*find_faces)(ImageView<const Rgba8> picture, const Context&) = nullptr;
  /// May be null, and gives nothing if no eyes can move.
  Result<DrawEyes> (*find_eyes)(const PhotoData&, ImageView<const float> relief, const LayeredImage&,
                                const GazeOptions&, const Monitor&) = nullptr;

  [[nodiscard]] PhotoCamera camera() const {
    return {size, centred_lens(size, focal_length_px(size.width, fov_deg)), changing_depth};
  }
};

class PhotoSource final : public Source::Impl {
 public:
  PhotoSource(SourceInfo described, PhotoData data) : Impl(std::move(described)), photo(std::move(data)) {}

  Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const override;
  Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                            const Monitor& monitor) const override;
  /// It is looked for when it is first needed, and only once.
  Result<Subject> subject(const Context& context) const override;
  ImageView<const float> inverse_depth() const override { return photo.inverse_depth; }
  Result<std::optional<float>> behind_subject(const SceneOptions& options,
                                              const Context& context) const override;
  Result<PixelFormat> own_pixels() const override {
    return photo.colours.own_pixels ? photo.colours.own_pixels() : PixelFormat();
  }

  /// Sets it behind the plan's glass, at a zoom of 1, and gives its relief.
  [[nodiscard]] Result<PhotoInWindow> place(const ScenePlan& plan, Image<float>& relief,
                                            const Context& context) const;

  /// The same, with the zoom and the crop that suit the plan's path.
  [[nodiscard]] Result<PhotoInWindow> place_for_path(const ScenePlan& plan, Image<float>& relief,
                                                     const Context& context) const;

  /// The subject is what lies at the options' `focus_at`, or else the one that moves and crops keep.
  [[nodiscard]] Result<SubjectRegion> subject_region(const SceneOptions& options,
                                                     const Context& context) const;

  const PhotoData photo;

 private:
  /// Makes room behind the subject in a copy of the depth or in its relief, and gives a plane there.
  [[nodiscard]] Result<float> make_room_behind(Image<float>& depth, float zero, const SceneOptions& options,
                                               const Context& context) const;
  [[nodiscard]] Result<std::unique_ptr<Drawable>> prepare_in_window(const ScenePlan& plan,
                                                                    const Context& context,
                                                                    const Monitor& monitor) const;
  /// If the plan wants one. `zero` is as in `DepthScale`.
  [[nodiscard]] Result<> add_matte(PhotoLayers& layers, float zero, const ScenePlan& plan,
                                   const Context& context, const Monitor& monitor) const;

  mutable std::mutex finding_;
  mutable std::optional<Subject> subject_;
};

/// A still photo. `files` begin with its own, if it has one.
[[nodiscard]] Source photo_source(PhotoData photo, std::vector<Path> files = {});

}  // namespace oriel

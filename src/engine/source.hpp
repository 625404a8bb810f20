#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "engine/context.hpp"
#include "engine/drawable.hpp"
#include "oriel/formats.hpp"
#include "oriel/scene_options.hpp"
#include "oriel/source.hpp"

namespace oriel {

/// Whether the name stands for a scene that is part of Oriel, and not for a file.
[[nodiscard]] inline bool is_builtin_name(const Path& input) { return utf8(input).starts_with("builtin:"); }

/// What a source is made of. The table of options says which of these each option needs.
struct SourceTraits {
  bool depth_map = false;  ///< Pictures with depth.
  bool flat = false;       ///< Seen through a lens, so it has borders.
  bool sphere = false;
  bool layers = false;  ///< What lies behind its edges is filled in.
  bool placed = false;  ///< It has no viewpoint of its own, so it always stands in a window.
  bool mesh = false;
  bool eyes = false;  ///< It may have some, which can follow a target.

  [[nodiscard]] bool is_photo() const { return layers && flat; }
  [[nodiscard]] bool has_alpha() const { return is_photo() || mesh; }
};

/// The timing of a source that has its own.
struct Timeline {
  double duration_s = 0;
  double fps = 0;      ///< Where the rate varies, the usual one.
  bool steady = true;  ///< Whether every frame keeps to `fps`.
  Path sound;          ///< The file whose sound, if it has any, goes with it.
};

struct SourceInfo {
  std::string name;       ///< For messages.
  std::string_view kind;  ///< As in "a photo".
  SourceTraits traits;
  Size size;          ///< Of an upright picture.
  float fov_deg = 0;  ///< Horizontal.
  Look first_look;    ///< Where a viewer looks unless told otherwise.
  std::optional<Timeline> timeline;
  std::vector<Path> files;      ///< All that it is read from, which no output may replace.
  std::vector<Overlay> pinned;  ///< What repairs lifted out of a photo, on a frame that is the photo.
};

/// All that is settled about a scene before the slow work begins.
struct ScenePlan {
  SourceInfo source;
  SceneOptions options;
  Layout layout;
  CameraPath path;
  bool in_window = false;
  std::optional<vec2> screen_m;     ///< In a window, the glass if it is known.
  std::optional<EyeLayout> sphere;  ///< Set if each eye's part of the frame is a whole sphere.
  bool vr180 = false;               ///< The frame holds only the front half of each such sphere.
  PixelFormat pixels;               ///< Of the frames.

  /// The size that one view is drawn at.
  [[nodiscard]] Size drawn_size() const { return supersampled(layout.picture, options.effects.supersample); }
};

/// One kind of thing to show. Any number of threads may call it at once.
class Source::Impl {
 public:
  explicit Impl(SourceInfo described) : info(std::move(described)) {}
  virtual ~Impl() = default;

  /// Fills in the plan's layout and path, given its options. By default the source stands in a window.
  [[nodiscard]] virtual Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const;
  /// Does the slow work, for no more than the plan can see. The result needs neither the source nor the plan.
  [[nodiscard]] virtual Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan,
                                                                  const Context& context,
                                                                  const Monitor& monitor) const = 0;
  /// What it shows, as far as that is known.
  [[nodiscard]] virtual Result<Subject> subject(const Context& /*context*/) const { return Subject(); }
  [[nodiscard]] virtual ImageView<const float> inverse_depth() const { return {}; }
  /// In 1/m, of a plane just behind the subject, if the source knows better than a view of it could tell.
  [[nodiscard]] virtual Result<std::optional<float>> behind_subject(const SceneOptions&,
                                                                    const Context&) const {
    return std::nullopt;
  }
  /// The least that holds all of its colours. Finding that may take reading them.
  [[nodiscard]] virtual Result<PixelFormat> own_pixels() const { return PixelFormat(); }

  const SourceInfo info;
};

/// What overlays need of the media libraries. A source that was made without those has none.
struct Source::Media {
  Result<Image<Rgba8>> (*draw_text)(const Overlay& overlay, float size_px);
  Result<Image<Rgba8>> (*read_artwork)(const Path& file);
};

}  // namespace oriel

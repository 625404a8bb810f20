// What web/studio/src/engine/module.ts calls. Pixels are copied in, and what is given back lasts until the
// next call. Each call that can fail gives false, and `oriel_text` then says why.

#include "core/formatted.hpp"
#include "infer/depth_tensors.hpp"
#include "io/depth/inverse_depth.hpp"
#include "picking.hpp"
#include "prepared_project.hpp"
#include "source/photo/resample.hpp"

#define ORIEL_EXPORT extern "C" [[gnu::used, gnu::visibility("default")]]

namespace oriel::studio {
namespace {

/// One instance of the module.
struct Session {
  Context context;
  decltype(Request::photos) photos;
  Letterings letterings;
  PreparedProject project;
  NetworkKind network = NetworkKind::depth_anything_v2;

  // The answer to the last call.
  std::string text;
  Image<Rgba8> frame;
  std::vector<float> values;
};

Session& session() {
  static Session one;
  return one;
}

template <class Call>
bool succeeds(const Call& call) {
  const Result<> result = call();
  if (!result) session().text = result.error().message;
  return result.has_value();
}

Result<const PreparedShot*> shot_numbered(std::size_t index) {
  const std::vector<std::optional<PreparedShot>>& shots = session().project.shots;
  if (index >= shots.size() || !shots[index]) return fail(Errc::unavailable, "the shot is not ready yet");
  return &*shots[index];
}

std::string json_of(Size size, const void* pixels) {
  return formatted(R"({{"width":{},"height":{},"address":{}}})", size.width, size.height,
                   reinterpret_cast<std::uintptr_t>(pixels));
}

std::string json_of(const PreparedShot& shot) {
  const Scene::Impl& scene = shot.scene->impl();
  const DepthScale scale = scene.drawable->depth_scale(scene.plan.path.at(0, 0));
  const InverseDepthRange depth = scale.range;
  // A contained picture takes only part of the frame, and titles count from that part.
  const vec2 picture = extent_of(scene.plan.layout.picture) / extent_of(scene.plan.layout.view);
  std::string titles;
  for (const PlacedOverlay& title : scene.drawable->overlays.placed)
    titles += formatted(R"({}{{"at":[{},{}],"size":[{},{}],"inverseDistance":{}}})",
                        titles.empty() ? "" : ",", title.centre.x, title.centre.y, title.size.x, title.size.y,
                        std::min(title.plane.inverse_distance, 2 * depth.nearest));
  return formatted(R"({{"farthest":{},"nearest":{},"focus":{},"picture":[{},{}],"titles":[{}]}})",
                   depth.farthest, depth.nearest, scale.focus, picture.x, picture.y, titles);
}

std::string json_of(const PreparedProject& project) {
  std::string shots;
  for (std::size_t i = 0; const Cue& cue : project.cues) {
    const std::optional<PreparedShot>& shot = project.shots[i++];
    shots += formatted(R"({}{{"start":{},"end":{},"transition":{},"scene":{}}})", shots.empty() ? "" : ",",
                       cue.start_s, cue.end_s(), cue.transition_s, shot ? json_of(*shot) : "null");
  }
  return formatted(R"({{"duration":{},"frames":{},"step":{},"shots":[{}]}})", project.cues.back().end_s(),
                   project.times.count, project.times.step_s, shots);
}

}  // namespace

ORIEL_EXPORT const char* oriel_text() { return session().text.c_str(); }

ORIEL_EXPORT void oriel_add_photo(const char* name, const Rgba8* colour, int width, int height,
                                  const float* depth, int depth_width, int depth_height) {
  session().photos[name] =
      std::make_shared<const DecodedPhoto>(Image<Rgba8>(ImageView(colour, {width, height})),
                                           Image<float>(ImageView(depth, {depth_width, depth_height})));
}

ORIEL_EXPORT void oriel_remove_photo(const char* name) { session().photos.erase(name); }

/// It serves the next `oriel_prepare` alone.
ORIEL_EXPORT void oriel_add_lettering(const char* text, const char* font, const Rgba8* picture, int width,
                                      int height, float font_px) {
  session().letterings[{text, font}] =
      std::make_shared<const Lettering>(Image<Rgba8>(ImageView(picture, {width, height})), font_px);
}

/// Prepares a project, as `Request` says, in place of the last. The text describes it.
ORIEL_EXPORT bool oriel_prepare(const char* text, int side_px, std::size_t first, std::size_t end) {
  return succeeds([&, &own = session()]() -> Result<> {
    const Request request{.text = text,
                          .photos = own.photos,
                          .letterings = std::exchange(own.letterings, {}),
                          .side_px = side_px,
                          .first = first,
                          .end = end};
    ORIEL_TRY(own.project, prepare_project(request, own.project, own.context));
    own.text = json_of(own.project);
    return {};
  });
}

/// The text says where the pixels are.
ORIEL_EXPORT bool oriel_draw(double time_s, int side_px) {
  return succeeds([&, &own = session()]() -> Result<> {
    own.frame = Image<Rgba8>();
    ORIEL_TRY(own.frame, draw_project(own.project, time_s, side_px));
    own.text = json_of(own.frame.size(), own.frame.row(0));
    return {};
  });
}

/// The text says where a shot's repaired inverse depth is.
ORIEL_EXPORT bool oriel_depth(std::size_t index) {
  return succeeds([&]() -> Result<> {
    ORIEL_TRY(const PreparedShot* const shot, shot_numbered(index));
    const ImageView<const float> depth = shot->opened.source.inverse_depth();
    session().text = json_of(depth.size(), depth.row(0));
    return {};
  });
}

/// The text is the point of a shot's photo that is seen at a point of the frame.
ORIEL_EXPORT bool oriel_point_under(std::size_t index, double time_s, float x, float y) {
  return succeeds([&]() -> Result<> {
    ORIEL_TRY(const PreparedShot* const shot, shot_numbered(index));
    ORIEL_TRY(const vec2 point,
              point_under(*shot->scene, session().project.cues[index].own_time_s(time_s), {x, y}));
    session().text = formatted("[{},{}]", point.x, point.y);
    return {};
  });
}

/// The text gives the lens and the focus that a new photo starts with, and its `likeness_to_photos`.
ORIEL_EXPORT bool oriel_survey(const Rgba8* colour, int width, int height, const float* depth,
                               int depth_width, int depth_height) {
  return succeeds([&]() -> Result<> {
    ORIEL_TRY(const Source source,
              make_photo(ImageView(colour, {width, height}), ImageView(depth, {depth_width, depth_height})));
    ORIEL_TRY(const vec2 point, point_on_subject(source, session().context));
    const double likeness = likeness_to_photos({.values = Image<float>(source.inverse_depth())});
    session().text = formatted(R"({{"fov":{},"focus":[{},{}],"likeness":{}}})", source.fov_deg(), point.x,
                               point.y, likeness);
    return {};
  });
}

/// The text says where the three planes of a depth network's input are.
ORIEL_EXPORT bool oriel_network_input(const char* file, const char* input, const std::int32_t* axes,
                                      int axis_count, const Rgba8* colour, int width, int height) {
  return succeeds([&, &own = session()]() -> Result<> {
    const TensorShape shape(axes, axes + axis_count);
    if (!takes_a_picture(shape)) return fail(Errc::bad_file, "it does not take a picture");
    own.network = network_kind_of(shape, input, path_of(file));
    const Size size = network_input_size(own.network, shape, {width, height});
    const Image<Rgba8> picture = resampled_colour(ImageView(colour, {width, height}), size,
                                                  {.width = size.width, .height = size.height});
    own.values = to_planes(picture, normalisation_of(own.network));
    own.text = json_of(size, own.values.data());
    return {};
  });
}

/// The text says where the disparity is that this output of that network stands for.
ORIEL_EXPORT bool oriel_network_output(const float* output, int width, int height) {
  Session& own = session();
  own.values.assign(output, output + Size{width, height}.area());
  make_disparity(own.network, own.values);
  own.text = json_of({width, height}, own.values.data());
  return true;
}

}  // namespace oriel::studio

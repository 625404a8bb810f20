#include "pipeline/footage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/formatted.hpp"
#include "io/video/rescaler.hpp"
#include "io/video/video_reader.hpp"
#include "photo/grow_near.hpp"
#include "pipeline/depth_estimate.hpp"
#include "pipeline/depth_meaning.hpp"
#include "pipeline/footage_depth.hpp"
#include "pipeline/footage_steadier.hpp"
#include "pipeline/margins.hpp"
#include "pipeline/panorama_input.hpp"
#include "pipeline/source.hpp"
#include "view/framing.hpp"

namespace oriel {

/// Reads one frame ahead, since only the next frame's stamp tells for sure when a frame ends.
struct Reel {  // NOLINT(misc-use-internal-linkage): Footage::State holds it.
  static Result<Reel> open(const Path& file, const Decoding& decoding, const Monitor& monitor) {
    ORIEL_TRY(const VideoSurvey survey, VideoReader::survey(file, monitor));
    ORIEL_TRY(VideoReader reader, VideoReader::open_file(file, decoding));
    Reel reel{.name = utf8(file), .reader = std::move(reader), .survey = survey};
    ORIEL_TRY(reel.ahead, reel.reader.next());
    ORIEL_CHECK(reel.advance());
    return reel;
  }

  Result<> advance() {
    if (!ahead) return {};
    now = *std::move(ahead);
    ORIEL_TRY(ahead, reader.next());
    return {};
  }

  std::string name;
  VideoReader reader;
  VideoSurvey survey;
  VideoFrame now;
  std::optional<VideoFrame> ahead;
};

namespace {

/// The video's frames as a picture, with its tags taken as a photo's are.
Result<Picture> picture_of(const Path& file, const Reel& reel, int gutter_px, SourceOptions options,
                           const Monitor& monitor) {
  const Size whole = reel.now.pixels.size();
  const std::optional<PackedHalves> halves = packed_halves(whole, options.packing, gutter_px);
  if (!halves)
    return fail(Errc::bad_file, "{}: is too small to hold colour and depth; leave out --packing", reel.name);
  const VideoSurvey& tags = reel.survey;
  if (tags.sphere && tags.eyes != EyeLayout::mono && !options.input_stereo && !options.packing &&
      options.projection != InputProjection::perspective)
    options.input_stereo = tags.eyes;
  return placed_on_sphere({.file = file,
                           .whole = whole,
                           .region = halves->colour,
                           .is_equirect = tags.sphere.has_value(),
                           .part = tags.sphere,
                           .pose = tags.pose},
                          options, monitor);
}

Result<Image<Rgba8>> first_frame_of(const Path& file) {
  ORIEL_TRY(VideoReader reader, VideoReader::open_file(file, {.exact = true}));
  ORIEL_TRY(std::optional<VideoFrame> frame, reader.next());
  return frame ? std::move(frame->pixels) : Image<Rgba8>({.width = 1, .height = 1}, {});
}

/// Looks at every frame up to `end_s`, so that nothing that is shown is taken for a bar. Most videos show in
/// their first frame that they have none.
Result<std::optional<Rect>> find_bars(const Picture& video, ImageView<const Rgba8> first, double end_s,
                                      const Monitor& monitor) {
  BarFinder finder(video.region.size());
  finder.add(first);
  if (!finder.may_find_bars()) return std::nullopt;
  ORIEL_TRY(VideoReader reader, VideoReader::open_file(video.file));
  while (finder.may_find_bars()) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(video.file));
    ORIEL_TRY(const std::optional<VideoFrame> frame, reader.next());
    if (!frame) break;
    if (frame->pixels.size() != video.whole) return std::nullopt;
    finder.add(frame->pixels.view().crop(video.region));
    if (frame->time_s > end_s) break;
  }
  return finder.inside();
}

}  // namespace

struct Footage::State {
  /// A stream may change its size on the way.
  [[nodiscard]] PackedHalves halves() const {
    const Size whole = colour.now.pixels.size();
    const Rect all{.width = whole.width, .height = whole.height};
    return packed_halves(whole, options.packing, gutter_px)
        .value_or(PackedHalves{.colour = all, .depth = all});
  }
  [[nodiscard]] ImageView<const Rgba8> picture() const {
    const ImageView<const Rgba8> half = colour.now.pixels.view().crop(halves().colour);
    return inside ? half.crop(same_part(*inside, *choice.picture.with_bars, half.size())) : half;
  }

  /// Small or estimated depth is soft, and its slopes must lie outside a thing's outline or that frays.
  void cover_outlines() {
    if (network || inverse_depth.width() < picture().width())
      inverse_depth = with_near_grown(with_near_grown(inverse_depth));
    else if (choice.picture.is_equirect)  // A flat video's is grown once it has the size of the layers.
      inverse_depth = with_near_grown(inverse_depth);
  }

  /// Takes a map that was made for the whole frame, or for what is between the bars.
  void fit_to_picture(Image<float> map) {
    // Many tools ignore a video's rotation. Their depth has the shape that it was stored in.
    const Size size = choice.picture.with_bars.value_or(choice.picture.region.size());
    if (!same_shape(map.size(), size) && same_shape(colour.now.orientation.turn(map.size()), size))
      map = upright(std::move(map), colour.now.orientation);
    const auto misfit = [&](Size shape) {
      const vec2 scale = extent_of(shape) / extent_of(map.size());
      return std::abs(std::log(scale.x / scale.y));
    };
    const bool has_bars = inside && misfit(size) <= misfit(inside->size());
    inverse_depth =
        has_bars ? Image<float>(map.view().crop(same_part(*inside, size, map.size()))) : std::move(map);
    cover_outlines();
  }

  /// Of a depth video, or of the packed half.
  [[nodiscard]] DepthMap stored_map() const {
    const VideoFrame& frame = depth ? depth->now : colour.now;
    const Size size = painted ? frame.pixels.size() : frame.levels.size();
    DepthMap map = stored_depth(
        frame, depth ? Rect{.width = size.width, .height = size.height} : halves().depth, painted);
    apply_depth_kind(map, options);
    return map;
  }

  Result<> find_depth(const Monitor& monitor) {
    if (network) {
      ORIEL_TRY(const ImageView<const Rgba8> small,
                to_model(picture(), network->input_size(choice.picture.region.size())));
      ORIEL_TRY(Image<float> estimate, network->estimate(small));
      const Image<float>& shares = steadier.steady(std::move(estimate), small, colour.now.time_s);
      inverse_depth = with_fixed_range({.values = shares.clone()}, options.depth_range);
      cover_outlines();
    } else if (depth || options.packing) {
      DepthMap map = stored_map();
      // A video may fade in, so it is judged by its first frame that shows anything.
      if (!has_relief && !is_flat(map)) {
        has_relief = true;
        warn_of_wrong_kind(map, choice, options, monitor);
      }
      fit_to_picture(with_fixed_range(std::move(map), options.depth_range));
    }
    return {};
  }

  /// Depth tools often restamp their frames, so two videos of equal count are paired in order.
  [[nodiscard]] bool pairs_by_time() const {
    return depth && depth->survey.frame_count != colour.survey.frame_count;
  }

  Result<> advance() {
    ORIEL_CHECK(colour.advance());
    if (!depth) return {};
    if (!pairs_by_time()) return depth->advance();
    constexpr double rounding_s = 0.002;
    while (depth->ahead && depth->ahead->time_s <= colour.now.time_s + rounding_s)
      ORIEL_CHECK(depth->advance());
    return {};
  }

  [[nodiscard]] std::vector<const Reel*> reels() const {
    return depth ? std::vector{&colour, &*depth} : std::vector{&colour};
  }

  void look_at_depth(ImageView<const Rgba8> first) {
    painted = FalseColour::recognise(first);
    is_in_unknown_colours = !painted && is_colourful(first);
  }

  /// For a depth video, or a packed half.
  void describe_stored_depth(const Monitor& monitor) const {
    DepthMap map = stored_map();
    map.has_colour = is_in_unknown_colours;
    describe_depth(map, choice, options, monitor);
    if (const Size size = map.values.size();
        !same_shape(colour.now.orientation.turn(size), choice.picture.whole))
      warn_of_stretching(size, choice, monitor);
    if (depth && pairs_by_time() &&
        std::abs(depth->survey.duration_s - colour.survey.duration_s) >
            2 / std::min(depth->survey.fps, colour.survey.fps))
      monitor.warn(formatted("{}: lasts {:.2f} s, and the video {:.2f} s; check that the two belong together",
                             depth->name, depth->survey.duration_s, colour.survey.duration_s));
  }

  SourceOptions options;
  Reel colour;
  DepthChoice choice;
  int gutter_px = 0;
  std::optional<Rect> inside;  ///< Of the colour, if it has black bars.
  std::optional<FalseColour> painted;
  bool is_in_unknown_colours = false;
  bool has_relief = false;  ///< Whether the stored depth of any frame so far had.
  std::optional<Reel> depth;
  std::optional<Model> model;
  std::shared_ptr<const DepthModel> network;
  DepthSteadier steadier;
  Rescaler to_model;
  Image<float> inverse_depth;
  InverseDepthRange span;
  std::vector<std::function<Result<>()>> followers;
};

Footage::Footage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Footage::Footage(Footage&&) noexcept = default;
Footage& Footage::operator=(Footage&&) noexcept = default;
Footage::~Footage() = default;

Result<Footage> Footage::open(const Path& file, const SourceOptions& given, const Monitor& monitor) {
  ORIEL_CHECK(check_source_options(given));
  ORIEL_TRY(Reel colour, Reel::open(file, {.levels = given.packing.has_value(), .exact = true}, monitor));
  auto state = std::make_unique<State>(given, std::move(colour));
  SourceOptions& options = state->options;
  DepthChoice& choice = state->choice;
  const ImageView<const Rgba8> first = state->colour.now.pixels;
  if (!options.packing && !options.depth_model) {
    choice.file = options.depth.or_else([&] { return find_neighbour(file); });
    if (!choice.file && has_hues_on_the_left(first)) options.packing = Packing::depth_left;
  }
  if (options.packing) state->gutter_px = gutter_px_of(first, *options.packing);
  ORIEL_TRY(choice.picture, picture_of(file, state->colour, state->gutter_px, options, monitor));
  choice.takes_format_options = choice.file || options.packing;
  if (choice.file) {
    choice.origin = DepthOrigin::file;
    choice.description = utf8(*choice.file);
    if (is_footage_name(*choice.file)) {
      ORIEL_TRY(const Image<Rgba8> depth, first_frame_of(*choice.file));
      state->look_at_depth(depth);
      const bool is_painted = state->painted.has_value();
      ORIEL_TRY(
          state->depth,
          Reel::open(*choice.file, {.colour = is_painted, .levels = !is_painted, .exact = true}, monitor));
    }
  } else if (options.packing) {
    choice.origin = DepthOrigin::embedded;
    choice.description = "packed beside the colour";
    state->look_at_depth(first.crop(state->halves().depth));
  } else {
    ORIEL_TRY(state->model, depth_model_of(options));
    choice.description = "estimated by " + state->model->name;
  }
  if (options.depth_encoding != DepthEncoding::grey && (state->depth || !choice.file))
    return fail(Errc::bad_option, "{}: depth in a video must be grey; leave out --depth-encoding",
                utf8(file));
  return Footage(std::move(state));
}

const VideoSurvey& Footage::survey() const { return state_->colour.survey; }
const DepthChoice& Footage::depth_choice() const { return state_->choice; }
float Footage::fov_deg() const { return field_of_view_deg(state_->choice.picture, state_->options); }
InverseDepthRange Footage::span() const { return state_->span; }
ImageView<const Rgba8> Footage::colour() const { return state_->picture(); }
ImageView<const float> Footage::inverse_depth() const { return state_->inverse_depth; }

Result<> Footage::check_lasts_to(double time_s) const {
  for (const Reel* reel : state_->reels())
    if (const VideoSurvey& own = reel->survey; own.promised_s && time_s > own.duration_s)
      return fail(Errc::bad_file,
                  "{}: is cut short, at {:.2f} s of {:.2f} s; copy it again, or pass --duration {:g}",
                  reel->name, own.duration_s, *own.promised_s, std::floor(100 * own.duration_s) / 100);
  return {};
}

Result<> Footage::start(double end_s, const Monitor& monitor) {
  State& state = *state_;
  DepthChoice& choice = state.choice;
  const SourceOptions& options = state.options;
  if (state.model && choice.picture.is_equirect)
    return fail(Errc::bad_option, "{}: a 360 video's depth is not estimated; pass --depth FILE or --packing",
                state.colour.name);
  if (state.model) {
    ORIEL_TRY(state.network, open_depth_model(*state.model, choice.picture.file, options.models, monitor));
  }
  if (!choice.picture.is_equirect) {
    ORIEL_TRY(state.inside, find_bars(choice.picture, state.picture(), end_s, monitor));
    if (state.inside) choice.picture = without_bars(choice.picture, *state.inside);
  }

  bool has_own_scale = false;
  if (state.network) {
    describe_depth({}, choice, options, monitor);
  } else if (state.depth || options.packing) {
    state.describe_stored_depth(monitor);
    has_own_scale = state.stored_map().in_metres;
  } else {
    choice.description += ", for every frame";
    ORIEL_TRY(DepthMap map, read_depth(*choice.file, options.depth_encoding));
    ORIEL_TRY(Image<float> one_map, interpret_depth(std::move(map), choice, options, monitor));
    state.fit_to_picture(std::move(one_map));
    has_own_scale = true;
  }
  ORIEL_CHECK(state.find_depth(monitor));

  const InverseDepthRange own = summarise(state.inverse_depth).usual;
  state.span = has_own_scale && own.span() > 0 ? own
                                               : InverseDepthRange{.farthest = 1 / options.depth_range.far_m,
                                                                   .nearest = 1 / options.depth_range.near_m};
  return {};
}

Result<> Footage::follow(std::function<Result<>()> show) {
  return state_->followers.emplace_back(std::move(show))();
}

std::optional<double> Footage::next_time_s() const {
  return state_->colour.ahead.transform([](const VideoFrame& frame) { return frame.time_s; });
}

Result<bool> Footage::play_to(double time_s, const Monitor& monitor) {
  State& state = *state_;
  const Reel& reel = state.colour;
  bool moved = false;
  for (; reel.ahead && reel.ahead->time_s <= time_s; moved = true) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", reel.name);
    ORIEL_CHECK(state.advance());
  }
  if (!reel.ahead && time_s >= reel.now.time_s + reel.now.duration_s) return false;
  if (!moved) return true;
  ORIEL_CHECK(state.find_depth(monitor));
  for (const auto& show : state.followers) ORIEL_CHECK(show());
  return true;
}

void Footage::warn_of_faults(const Monitor& monitor) const {
  if ((state_->depth || state_->options.packing) && !state_->has_relief)
    warn_of_flat_depth(state_->choice, monitor);
  for (const Reel* reel : state_->reels())
    if (reel->reader.damaged())
      monitor.warn(reel->name + ": is damaged in places, so some frames may be missing or spoilt");
}

}  // namespace oriel

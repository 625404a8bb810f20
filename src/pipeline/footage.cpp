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
#include "pipeline/footage_depth.hpp"
#include "pipeline/footage_steadier.hpp"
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
Result<Picture> picture_of(const Path& file, const Reel& reel, SourceOptions options,
                           const Monitor& monitor) {
  const Size whole = reel.now.pixels.size();
  const std::optional<PackedHalves> halves = packed_halves(whole, options.packing);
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
                           .part = tags.sphere},
                          options, monitor);
}

}  // namespace

struct Footage::State {
  /// A stream may change its size on the way.
  [[nodiscard]] PackedHalves halves() const {
    const Size whole = colour.now.pixels.size();
    const Rect all{.width = whole.width, .height = whole.height};
    return packed_halves(whole, options.packing).value_or(PackedHalves{.colour = all, .depth = all});
  }
  [[nodiscard]] ImageView<const Rgba8> picture() const {
    return colour.now.pixels.view().crop(halves().colour);
  }

  /// Small or estimated depth is soft, and its slopes must lie outside a thing's outline or that frays.
  void cover_outlines() {
    if (network || inverse_depth.width() < picture().width())
      inverse_depth = with_near_grown(with_near_grown(inverse_depth));
    else if (choice.picture.is_equirect)  // A flat video's is grown once it has the size of the layers.
      inverse_depth = with_near_grown(inverse_depth);
  }

  Result<> find_depth() {
    const Size size = choice.picture.region.size();
    if (network) {
      ORIEL_TRY(const ImageView<const Rgba8> small, to_model(picture(), network->input_size(size)));
      ORIEL_TRY(Image<float> estimate, network->estimate(small));
      inverse_depth = depth_from_shares(steadier.steady(std::move(estimate), small, colour.now.time_s),
                                        options.depth_range);
    } else if (depth) {
      inverse_depth = depth_from_levels(depth->now.levels, depth->now.white, options);
      // Many tools ignore a video's rotation. Their depth has the shape that it was stored in.
      const Size map = inverse_depth.size();
      if (!same_shape(map, size) && same_shape(colour.now.orientation.turn(map), size))
        inverse_depth = upright(std::move(inverse_depth), colour.now.orientation);
    } else if (options.packing) {
      inverse_depth =
          depth_from_levels(colour.now.levels.view().crop(halves().depth), colour.now.white, options);
    } else {
      return {};
    }
    cover_outlines();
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

  [[nodiscard]] bool depth_is_in_colour() const {
    if (options.packing) return is_colourful(colour.now.pixels.view().crop(halves().depth));
    if (!depth || !choice.file) return false;
    const std::optional<VideoFrame> first = VideoReader::open_file(*choice.file)
                                                .and_then([](VideoReader reader) { return reader.next(); })
                                                .value_or(std::nullopt);
    return first && is_colourful(first->pixels);
  }

  void warn_of_misfits(const Monitor& monitor) const {
    if (depth_is_in_colour())
      monitor.warn(formatted("{}: the depth is in colour, and only its brightness is read; {}",
                             depth ? depth->name : colour.name,
                             depth ? "export it in grey" : "check --packing"));
    const Size map = inverse_depth.size();
    const Size size = choice.picture.region.size();
    if (choice.file && map.area() > 1 && !same_shape(map, size) &&
        !same_shape(map, eye_area(size, choice.picture.eyes, 0).size()))
      monitor.warn(formatted(
          "{}: is {}x{}, and is stretched over a video of {}x{}; check that the two belong together",
          choice.description, map.width, map.height, size.width, size.height));
    if (depth && pairs_by_time() &&
        std::abs(depth->survey.duration_s - colour.survey.duration_s) >
            2 / std::min(depth->survey.fps, colour.survey.fps))
      monitor.warn(formatted("{}: lasts {:.2f} s, and the video {:.2f} s; check that the two belong together",
                             depth->name, depth->survey.duration_s, colour.survey.duration_s));
  }

  SourceOptions options;
  Reel colour;
  DepthChoice choice;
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

Result<Footage> Footage::open(const Path& file, const SourceOptions& options, const Monitor& monitor) {
  ORIEL_CHECK(check_source_options(options));
  ORIEL_TRY(Reel colour, Reel::open(file, {.levels = options.packing.has_value(), .exact = true}, monitor));
  auto state = std::make_unique<State>(options, std::move(colour));
  DepthChoice& choice = state->choice;
  ORIEL_TRY(choice.picture, picture_of(file, state->colour, options, monitor));
  if (!options.packing && !options.depth_model)
    choice.file = options.depth.or_else([&] { return find_neighbour(file); });
  if (choice.file) {
    choice.origin = DepthOrigin::file;
    choice.description = utf8(*choice.file);
    if (is_footage_name(*choice.file)) {
      ORIEL_TRY(state->depth,
                Reel::open(*choice.file, {.colour = false, .levels = true, .exact = true}, monitor));
    }
  } else if (options.packing) {
    choice.origin = DepthOrigin::embedded;
    choice.description = "packed beside the colour";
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

Result<> Footage::start(const Monitor& monitor) {
  State& state = *state_;
  const DepthChoice& choice = state.choice;
  const SourceOptions& options = state.options;
  if (state.model && choice.picture.is_equirect)
    return fail(Errc::bad_option, "{}: a 360 video's depth is not estimated; pass --depth FILE or --packing",
                state.colour.name);
  if (state.model) {
    ORIEL_TRY(state.network, open_depth_model(*state.model, choice.picture.file, options.models, monitor));
    if (options.depth_kind) monitor.warn("--depth-kind has no effect on depth " + choice.description);
  }
  const bool one_map = choice.file && !state.depth;
  if (one_map) {
    ORIEL_TRY(state.inverse_depth, depth_from_file(*choice.file, options));
    state.cover_outlines();
  }
  ORIEL_CHECK(state.find_depth());
  monitor.note("depth: " + choice.description + (one_map ? ", for every frame" : ""));
  state.warn_of_misfits(monitor);

  const InverseDepthRange own = summarise(state.inverse_depth).usual;
  const bool has_own_scale = one_map || (options.depth_kind == DepthKind::distance && !state.model);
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
  ORIEL_CHECK(state.find_depth());
  for (const auto& show : state.followers) ORIEL_CHECK(show());
  return true;
}

void Footage::warn_of_damage(const Monitor& monitor) const {
  for (const Reel* reel : state_->reels())
    if (reel->reader.damaged())
      monitor.warn(reel->name + ": is damaged in places, so some frames may be missing or spoilt");
}

}  // namespace oriel

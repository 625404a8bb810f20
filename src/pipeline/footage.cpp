#include "pipeline/footage.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/parallel.hpp"
#include "io/video/rescaler.hpp"
#include "pipeline/depth_estimate.hpp"
#include "pipeline/footage_steadier.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/warper.hpp"

namespace oriel {
namespace {

constexpr auto footage_extensions =
    std::to_array<std::string_view>({".mkv", ".mov", ".mp4", ".m4v", ".webm", ".avi", ".mxf", ".mts", ".m2ts",
                                     ".ts", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".3gp", ".y4m"});

/// Reads one frame ahead, since only the next frame's stamp tells for sure when a frame ends.
struct Reel {
  static Result<Reel> open(const Path& file, Planes planes) {
    ORIEL_TRY(VideoReader reader, VideoReader::open_file(file, planes));
    ORIEL_TRY(const VideoTiming timing, measure_timing(file));
    Reel reel{.name = utf8(file), .reader = std::move(reader), .timing = timing};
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

  [[nodiscard]] bool over_at(double time_s) const { return !ahead && time_s >= now.time_s + now.duration_s; }

  std::string name;
  VideoReader reader;
  VideoTiming timing;
  VideoFrame now;
  std::optional<VideoFrame> ahead;
};

/// Grows what is near by a texel. Soft depth then falls away outside a thing's outline, which stays whole.
void grow_near(Image<float>& depth) {
  const Image<float> before = depth.clone();
  const int last_x = depth.width() - 1;
  parallel_for(depth.height(), [&](int y) {
    const float* const above = before.row(std::max(y - 1, 0));
    const float* const below = before.row(std::min(y + 1, depth.height() - 1));
    std::vector<float> tallest(depth.width());
    for (int x = 0; x <= last_x; ++x) tallest[x] = std::max({above[x], before(x, y), below[x]});
    for (int x = 0; x <= last_x; ++x)
      depth(x, y) = std::max({tallest[std::max(x - 1, 0)], tallest[x], tallest[std::min(x + 1, last_x)]});
  });
}

Result<> check_footage_options(const Path& file, const SourceOptions& options) {
  ORIEL_CHECK(check_source_options(options));
  if (options.projection.value_or(InputProjection::perspective) != InputProjection::perspective ||
      options.input_stereo)
    return fail(Errc::bad_option,
                "{}: a video must be flat and of one eye; leave out --projection and --input-stereo",
                utf8(file));
  if (options.depth_encoding != DepthEncoding::grey)
    return fail(Errc::bad_option, "{}: a video's depth must be grey; leave out --depth-encoding", utf8(file));
  return {};
}

}  // namespace

bool is_footage_name(const Path& input) {
  return std::ranges::contains(footage_extensions, extension_of(input));
}

struct Footage::State {
  /// The parts of a frame that hold colour and depth. A stream may change its size on the way.
  [[nodiscard]] PackedHalves halves() const {
    const Size whole = colour.now.pixels.size();
    const Rect all{.width = whole.width, .height = whole.height};
    return options.packing ? packed_halves(whole, *options.packing).value_or(PackedHalves{all, all})
                           : PackedHalves{all, all};
  }
  [[nodiscard]] ImageView<const Rgba8> picture() const {
    return colour.now.pixels.view().crop(halves().colour);
  }

  /// Black and white stand for the same distances in every frame, or the picture would pump.
  template <class Level>
  void take_shares(ImageView<const Level> levels, float white) {
    const DepthRange& range = options.depth_range;
    float black_depth = 1 / range.far_m;
    float white_depth = 1 / range.near_m;
    if (range.invert) std::swap(black_depth, white_depth);
    const float gain = (white_depth - black_depth) / white;
    if (inverse_depth.size() != levels.size()) inverse_depth = Image<float>(levels.size());
    parallel_for(levels.height(), [&](int y) {
      std::ranges::transform(
          std::span(levels.row(y), levels.width()), inverse_depth.row(y),
          [=](Level level) { return std::max(0.0f, black_depth + gain * static_cast<float>(level)); });
    });
  }

  void take_levels(const VideoFrame& frame, ImageView<const std::uint16_t> levels) {
    if (options.depth_kind != DepthKind::distance) return take_shares(levels, 65535);
    DepthMap map{.values = Image<float>(levels.size()), .kind = DepthKind::distance, .in_metres = true};
    const float stored_per_level = static_cast<float>(frame.white) / 65535;
    for (int y = 0; y < levels.height(); ++y)
      for (int x = 0; x < levels.width(); ++x) map.values(x, y) = std::round(stored_per_level * levels(x, y));
    // A sensor's first frames are often empty.
    inverse_depth = to_inverse_depth(std::move(map), options.depth_range)
                        .value_or(Image<float>({.width = 1, .height = 1}, 1 / options.depth_range.far_m));
  }

  Result<> find_depth() {
    if (network) {
      ORIEL_TRY(const ImageView<const Rgba8> small,
                to_model(picture(), network->input_size(choice.picture.region.size())));
      ORIEL_TRY(Image<float> estimate, network->estimate(small));
      take_shares(steadier.steady(std::move(estimate), small, colour.now.time_s).view(), 1);
    } else if (depth) {
      take_levels(depth->now, depth->now.levels);
    } else if (options.packing) {
      take_levels(colour.now, std::as_const(colour.now.levels).view().crop(halves().depth));
    } else {
      return {};
    }
    if (network || inverse_depth.width() < picture().width()) grow_near(inverse_depth);
    return {};
  }

  Result<> show() {
    if (scene == nullptr) return {};
    ORIEL_TRY(const ImageView<const Rgba8> scaled, to_scene(picture(), coverage.scaled));
    ORIEL_CHECK(flatten(scaled, inverse_depth, coverage, *scene));
    scene->depth = {.farthest = scene->depth.farthest + depth_offset,
                    .nearest = scene->depth.nearest + depth_offset};
    return renderer->load();
  }

  /// Depth tools often restamp their frames, so two videos of equal count are paired in order.
  Result<> advance() {
    ORIEL_CHECK(colour.advance());
    if (!depth) return {};
    if (depth->timing.frame_count == colour.timing.frame_count) return depth->advance();
    constexpr double rounding_s = 0.002;
    while (depth->ahead && depth->ahead->time_s <= colour.now.time_s + rounding_s)
      ORIEL_CHECK(depth->advance());
    depth_ran_out |= depth->over_at(colour.now.time_s - depth->now.duration_s);
    return {};
  }

  SourceOptions options;
  Reel colour;
  DepthChoice choice;
  std::optional<Reel> depth;
  std::optional<Model> model;
  std::optional<DepthModel> network;
  DepthSteadier steadier;
  Rescaler to_model;
  Rescaler to_scene;
  Image<float> inverse_depth;  ///< Of the current frame.
  InverseDepthRange span;
  bool depth_ran_out = false;

  Coverage coverage;
  float depth_offset = 0;
  LayeredImage* scene = nullptr;
  SplatRenderer* renderer = nullptr;
};

Footage::Footage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Footage::Footage(Footage&&) noexcept = default;
Footage& Footage::operator=(Footage&&) noexcept = default;
Footage::~Footage() = default;

Result<Footage> Footage::open(const Path& file, const SourceOptions& options) {
  ORIEL_CHECK(check_footage_options(file, options));
  ORIEL_TRY(Reel colour, Reel::open(file, options.packing ? Planes::both : Planes::colour));
  auto state = std::make_unique<State>(options, std::move(colour));
  DepthChoice& choice = state->choice;
  const Size size = state->picture().size();
  choice.picture = {.file = file, .whole = size, .region = {.width = size.width, .height = size.height}};
  choice.file = options.packing || options.depth_model
                    ? std::nullopt
                    : options.depth.or_else([&] { return find_neighbour(file, footage_extensions); });
  if (choice.file) {
    choice.origin = DepthOrigin::file;
    choice.description = utf8(*choice.file);
    if (is_footage_name(*choice.file)) {
      ORIEL_TRY(state->depth, Reel::open(*choice.file, Planes::levels));
    }
  } else if (options.packing) {
    choice.origin = DepthOrigin::embedded;
    choice.description = "packed beside the colour";
  } else {
    ORIEL_TRY(state->model, depth_model_of(options));
    choice.description = "estimated by " + state->model->name;
  }
  return Footage(std::move(state));
}

Size Footage::size() const { return state_->choice.picture.whole; }
const VideoTiming& Footage::timing() const { return state_->colour.timing; }
const DepthChoice& Footage::depth_choice() const { return state_->choice; }

Result<InverseDepthRange> Footage::start(const Monitor& monitor) {
  State& state = *state_;
  const DepthChoice& choice = state.choice;
  const SourceOptions& options = state.options;
  if (state.model) {
    ORIEL_TRY(state.network, open_depth_model(*state.model, choice.picture.file, options.models, monitor));
    if (options.depth_kind) monitor.warn("--depth-kind has no effect on depth " + choice.description);
  }
  const bool one_map = choice.file && !state.depth;
  if (one_map) {
    ORIEL_TRY(DepthMap map, read_depth(*choice.file));
    map.kind = options.depth_kind.value_or(map.kind);
    map.in_metres = map.kind == DepthKind::distance;
    std::optional<Image<float>> fixed = to_inverse_depth(std::move(map), options.depth_range);
    if (!fixed)
      return fail(Errc::bad_file, "{}: has no valid depth value; pass another --depth", choice.description);
    state.inverse_depth = *std::move(fixed);
  }
  ORIEL_CHECK(state.find_depth());
  monitor.note("depth: " + choice.description + (one_map ? ", for every frame" : ""));
  if (const Size map = state.inverse_depth.size(); choice.file && map.area() > 1 && !same_shape(map, size()))
    monitor.warn(std::format(
        "{}: is {}x{}, and is stretched over a video of {}x{}; check that the two belong together",
        choice.description, map.width, map.height, size().width, size().height));

  const ValueRange own = range_of(state.inverse_depth).value_or(ValueRange{});
  const bool true_scale = one_map || (options.depth_kind == DepthKind::distance && !state.model);
  state.span = true_scale && own.most > own.least
                   ? InverseDepthRange{.farthest = own.least, .nearest = own.most}
                   : InverseDepthRange{.farthest = 1 / options.depth_range.far_m,
                                       .nearest = 1 / options.depth_range.near_m};
  return state.span;
}

Source Footage::stand_in() {
  constexpr int side = 128;
  constexpr int rim = 8;
  const Image<float>& depth = state_->inverse_depth;
  const auto [farthest, nearest] = state_->span;
  Image<float> plan({.width = side, .height = side});
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      plan(x, y) = std::min({x, y, side - 1 - x, side - 1 - y}) >= rim
                       ? std::clamp(depth((2 * x + 1) * depth.width() / (2 * side),
                                          (2 * y + 1) * depth.height() / (2 * side)),
                                    farthest, nearest)
                   : (x + y) % 2 == 0 ? farthest
                                      : nearest;
  const DepthChoice& choice = state_->choice;
  return {.size = size(),
          .fov_deg = field_of_view_deg(choice.picture, state_->options),
          .inverse_depth = std::move(plan),
          .picture = choice.picture,
          .depth_file = choice.file,
          .footage = this};
}

Result<PhotoLayers> Footage::layers(const Source& stand_in, const Coverage& coverage,
                                    const RenderOptions& options, Backend backend) {
  ORIEL_TRY(const Processor processor, open_processor(backend));
  auto scene = std::make_unique<LayeredImage>();
  auto renderer = std::make_unique<SplatRenderer>(*scene, processor, options);
  State& state = *state_;
  state.coverage = coverage;
  // A window counts depth from the farthest point, and has shifted the stand-in's to suit.
  state.depth_offset = stand_in.inverse_depth(0, 0) - state.span.farthest;
  state.scene = scene.get();
  state.renderer = renderer.get();
  ORIEL_CHECK(state.show());
  return PhotoLayers{.scene = std::move(scene), .renderer = std::move(renderer)};
}

std::optional<double> Footage::next_time_s() const {
  return state_->colour.ahead.transform([](const VideoFrame& frame) { return frame.time_s; });
}

Result<bool> Footage::play_to(double time_s, const Monitor& monitor) {
  State& state = *state_;
  bool moved = false;
  for (; state.colour.ahead && state.colour.ahead->time_s <= time_s; moved = true) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", state.colour.name);
    ORIEL_CHECK(state.advance());
  }
  if (state.colour.over_at(time_s)) return false;
  if (moved) {
    ORIEL_CHECK(state.find_depth());
    ORIEL_CHECK(state.show());
  }
  return true;
}

void Footage::warn_of_gaps(const Monitor& monitor) const {
  const State& state = *state_;
  for (const Reel* reel : {&state.colour, state.depth ? &*state.depth : nullptr})
    if (reel != nullptr && reel->reader.damaged())
      monitor.warn(reel->name + ": is damaged in places, so some frames may be missing or spoilt");
  if (state.depth_ran_out)
    monitor.warn(state.choice.description + ": ends before the video, so its last frame was held");
}

}  // namespace oriel

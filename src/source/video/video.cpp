#include "source/video/video.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"
#include "io/stereo/tiff_fields.hpp"
#include "source/depth/depth_estimate.hpp"
#include "source/depth/depth_meaning.hpp"
#include "source/depth/margins.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/video/frame_depth.hpp"
#include "source/video/stereo_video.hpp"
#include "source/video/video_player.hpp"
#include "view/framing.hpp"

namespace oriel {
namespace {

/// The video's frames as a picture, with its tags taken as a photo's are.
Result<Picture> picture_of(const Path& file, Size whole, const RgbdVideo& video, const Monitor& monitor) {
  const VideoSurvey& tags = video.survey;
  LoadOptions options = video.options;
  if (video.joins_views) {
    whole.width *= 2;
    options.input_stereo = EyeLayout::side_by_side;
  }
  const std::optional<PackedHalves> halves = packed_halves(whole, options.packing, video.gutter_px);
  if (!halves)
    return fail(Errc::bad_file, "{}: is too small to hold colour and depth; leave out --packing", utf8(file));

  if (tags.eyes != EyeLayout::mono && !options.input_stereo && !options.packing &&
      options.projection != InputProjection::perspective)
    options.input_stereo = tags.eyes;
  ORIEL_TRY(Picture picture, placed_on_sphere({.file = file,
                                               .whole = whole,
                                               .region = halves->colour,
                                               .is_equirect = tags.sphere.has_value(),
                                               .part = tags.sphere,
                                               .pose = tags.pose},
                                              options, monitor));
  if (const Size eye = eye_of(picture, 0).region.size(); tags.fov_deg)
    picture.focal_35mm_mm = focal_35mm_of(focal_length_px(eye.width, *tags.fov_deg), eye);
  return picture;
}

Result<Image<Rgba8>> first_frame_of(const Path& file) {
  ORIEL_TRY(VideoReader reader, VideoReader::open_file(file));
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

void look_at_depth(RgbdVideo& video, ImageView<const Rgba8> first) {
  video.painted = FalseColour::recognise(first);
  video.is_in_unknown_colours = !video.painted && is_colourful(first);
}

/// Says how stored depth is read, and what looks wrong with it. It may move the player on.
Result<> describe_stored_depth(const RgbdVideo& video, VideoPlayer& player, const Monitor& monitor) {
  DepthMap map = player.stored_map();
  map.has_colour = video.is_in_unknown_colours;
  describe_depth(map, video.choice, video.options, monitor);
  if (const Size size = map.values.size();
      !same_shape(player.orientation().turn(size), video.choice.picture.whole))
    warn_of_stretching(size, video.choice, monitor);
  if (const std::optional<VideoSurvey>& depth = video.depth_survey;
      video.pairs_by_time() &&
      std::abs(depth->duration_s - video.survey.duration_s) > 2 / std::min(depth->fps, video.survey.fps))
    monitor.warn(formatted("{}: lasts {:.2f} s, and the video {:.2f} s; check that the two belong together",
                           utf8(*video.choice.file), depth->duration_s, video.survey.duration_s));

  // A video may fade in, so it is judged by its first frame that shows anything.
  while (is_flat(map)) {
    const std::optional<double> next_s = player.next_frame_s();
    if (!next_s || *next_s > video.options.until_s.value_or(INFINITY)) {
      warn_of_flat_depth(video.choice, monitor);
      return {};
    }
    ORIEL_CHECK(player.advance(monitor));
    map = player.stored_map();
  }
  warn_of_wrong_kind(map, video.choice, video.options, monitor);
  return {};
}

}  // namespace

Result<> RgbdVideo::check_lasts_to(double time_s) const {
  const auto check = [&](const Path& file, const VideoSurvey& own) -> Result<> {
    if (!own.promised_s || time_s <= own.duration_s) return {};
    return fail(Errc::bad_file,
                "{}: is cut short, at {:.2f} s of {:.2f} s; copy it again, or pass --duration {:g}",
                utf8(file), own.duration_s, *own.promised_s, std::floor(100 * own.duration_s) / 100);
  };
  ORIEL_CHECK(check(choice.picture.file, survey));
  return depth_survey ? check(*choice.file, *depth_survey) : Result<>();
}

Result<RgbdVideo> survey_video(const Path& file, const LoadOptions& given, const Context& context,
                               const Monitor& monitor) {
  RgbdVideo video{.options = given};
  LoadOptions& options = video.options;
  DepthChoice& choice = video.choice;
  ORIEL_TRY(video.survey, VideoReader::survey(file, monitor));
  if (video.survey.is_untagged_hdr)
    monitor.warn(
        utf8(file) +
        ": is deep BT.2020 video that names no transfer curve, so it is read as PQ; if it looks harsh, "
        "export it again with its HLG or SDR tag");
  ORIEL_TRY(const Image<Rgba8> first, first_frame_of(file));
  if (!options.packing && !options.depth_model) {
    choice.file = options.depth.or_else([&] { return find_neighbour(file, context); });
    if (!choice.file && has_hues_on_the_left(first)) options.packing = Packing::depth_left;
  }
  if (options.packing) video.gutter_px = gutter_px_of(first, *options.packing);
  // Other programs make their depth from the base view, whichever eye that is.
  video.joins_views = video.survey.has_two_views && !choice.file && !options.packing;
  ORIEL_TRY(video.both_eyes, picture_of(file, first.size(), video, monitor));
  choice.picture = shown_part(video.both_eyes);

  choice.takes_format_options = choice.file || options.packing;
  if (choice.file) {
    choice.origin = DepthOrigin::file;
    choice.description = utf8(*choice.file);
    if (is_video_name(*choice.file)) {
      ORIEL_TRY(const Image<Rgba8> depth, first_frame_of(*choice.file));
      look_at_depth(video, depth);
      ORIEL_TRY(video.depth_survey, VideoReader::survey(*choice.file, monitor));
    }
  } else if (options.packing) {
    choice.origin = DepthOrigin::embedded;
    choice.description = "packed beside the colour";
    look_at_depth(video,
                  first.view().crop(packed_halves(first.size(), options.packing, video.gutter_px)->depth));
  } else {
    ORIEL_TRY(const NetworkSpec model, depth_network_of(options));
    choice.description = "estimated by " + model.name;
    if (video.both_eyes.eyes != EyeLayout::mono) {
      StereoFile eyes = halves_of(video.both_eyes);
      eyes.baseline_m = video.survey.baseline_m;
      if (video.joins_views) eyes.standard = "spatial video";
      choice = with_pair(std::move(choice), std::move(eyes));
    }
  }
  if (options.depth_encoding != DepthEncoding::grey && (video.depth_survey || !choice.file))
    return fail(Errc::bad_option, "{}: depth in a video must be grey; leave out --depth-encoding",
                utf8(file));
  return video;
}

Result<> measure_video(const std::shared_ptr<RgbdVideo>& video, const Context& context,
                       const Monitor& monitor) {
  const LoadOptions& options = video->options;
  DepthChoice& choice = video->choice;
  const double end_s = options.until_s.value_or(INFINITY);
  ORIEL_CHECK(video->check_lasts_to(end_s));
  if (choice.pair) ORIEL_CHECK(survey_eyes(video, monitor));
  if (choice.origin == DepthOrigin::estimated) {
    if (choice.picture.is_equirect)
      return fail(Errc::bad_option,
                  "{}: a 360 video's depth is not estimated; pass --depth FILE or --packing",
                  utf8(choice.picture.file));
    ORIEL_TRY(const NetworkSpec model, depth_network_of(options));
    ORIEL_TRY(video->network,
              open_depth_network(model, choice.picture.file, network_store(options), context, monitor));
    describe_depth({}, choice, options, monitor);
  }

  ORIEL_TRY(const std::unique_ptr<VideoPlayer> player, VideoPlayer::open(video));
  if (!choice.picture.is_equirect && video->both_eyes.eyes == EyeLayout::mono) {
    ORIEL_TRY(video->inside, find_bars(choice.picture, player->colour(), end_s, monitor));
    if (video->inside) choice.picture = without_bars(choice.picture, *video->inside);
  }

  bool has_own_scale = true;
  if (video->network || video->stores_depth()) {
    ORIEL_CHECK(player->seek(0, monitor));
    video->first_depth = Image<float>(player->inverse_depth());
    has_own_scale = video->stores_depth() && player->stored_map().in_metres;
    if (video->stores_depth()) ORIEL_CHECK(describe_stored_depth(*video, *player, monitor));
  } else if (!choice.pair) {
    choice.description += ", for every frame";
    ORIEL_TRY(DepthMap map, read_depth(*choice.file, options.depth_encoding));
    ORIEL_TRY(Image<float> one_map, interpret_depth(std::move(map), choice, options, monitor));
    video->first_depth = player->fitted_to_picture(std::move(one_map));
  }

  const InverseDepthRange own = summarise(video->first_depth).usual;
  const InverseDepthRange stated{.farthest = 1 / options.depth_range.far_m,
                                 .nearest = 1 / options.depth_range.near_m};
  video->span = has_own_scale && own.span() > 0 ? own : stated;
  return {};
}

}  // namespace oriel

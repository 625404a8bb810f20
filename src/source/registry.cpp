#include "source/registry.hpp"

#include <algorithm>
#include <array>

#include "io/image/artwork.hpp"
#include "io/image/text.hpp"
#include "io/model/model_file.hpp"
#include "source/gaussians/gaussians.hpp"
#include "source/model/model.hpp"
#include "source/panorama/panorama.hpp"
#include "source/video/video_source.hpp"

namespace oriel {
namespace {

struct SourceType {
  bool (*takes)(const Path& input);
  decltype(files_read_for)* files;
  decltype(open_source)* open;
  decltype(survey_source)* survey = nullptr;
};

std::vector<Path> model_files(const Path& input, const LoadOptions& /*options*/, const Context& /*context*/) {
  return is_model_file_name(input) ? files_of_model(input) : std::vector<Path>();
}

Result<Source> open_model(const Path& input, const LoadOptions& /*options*/, const Context& /*context*/,
                          const Monitor& monitor) {
  ORIEL_TRY(ModelScene scene, read_model_scene(input, monitor));
  return Source(std::make_shared<ModelSource>(input, std::move(scene)));
}

Result<std::optional<SourceSurvey>> survey_video_file(const Path& input, const LoadOptions& options,
                                                      const Monitor& monitor, const Context& context) {
  ORIEL_TRY(const RgbdVideo video, survey_video(input, options, context, monitor));
  if (const Result<> whole = video.check_lasts_to(INFINITY); !whole) monitor.warn(whole.error().message);
  return SourceSurvey{.depth = video.choice, .video = video.survey};
}

Result<Source> open_still(const Path& input, const LoadOptions& options, const Context& context,
                          const Monitor& monitor) {
  ORIEL_TRY(RgbdPicture rgbd, read_rgbd(input, options, context, monitor));
  return still_source(std::move(rgbd), options, files_with_depth(input, options, context));
}

Result<std::optional<SourceSurvey>> survey_still(const Path& input, const LoadOptions& options,
                                                 const Monitor& monitor, const Context& context) {
  ORIEL_TRY(const DepthChoice choice, choose_depth(input, options, context, monitor));
  return SourceSurvey{.depth = choice};
}

/// The first that takes a name gets it. Pictures are told by their content, so they come last.
constexpr auto source_types = std::to_array<SourceType>({
    {is_gaussian_file, gaussian_files, open_gaussians},
    {is_model_name, model_files, open_model},
    {is_video_name, files_with_depth, open_video, survey_video_file},
    {[](const Path&) { return true; }, files_with_depth, open_still, survey_still},
});

const SourceType& type_of(const Path& input) {
  return *std::ranges::find_if(source_types, [&](const SourceType& type) { return type.takes(input); });
}

}  // namespace

std::vector<Path> files_read_for(const Path& input, const LoadOptions& options, const Context& context) {
  return type_of(input).files(input, options, context);
}

Result<Source> open_source(const Path& input, const LoadOptions& options, const Context& context,
                           const Monitor& monitor) {
  return type_of(input).open(input, options, context, monitor).transform(with_media);
}

Source with_media(Source source) {
  static constexpr Source::Media media{.draw_text = draw_text, .read_artwork = read_artwork};
  return {std::move(source), media};
}

Result<std::optional<SourceSurvey>> survey_source(const Path& input, const LoadOptions& options,
                                                  const Monitor& monitor, const Context& context) {
  const SourceType& type = type_of(input);
  return type.survey != nullptr ? type.survey(input, options, monitor, context) : std::nullopt;
}

Source still_source(RgbdPicture rgbd, const LoadOptions& options, std::vector<Path> files) {
  return rgbd.picture.is_equirect ? panorama_source(std::move(rgbd), network_store(options), std::move(files))
                                  : photo_source(std::move(rgbd), network_store(options), std::move(files));
}

}  // namespace oriel

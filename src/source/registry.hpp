#pragma once

#include "engine/source.hpp"
#include "io/video/video_survey.hpp"
#include "source/depth/rgbd_picture.hpp"

// Which kind of source a name stands for.

namespace oriel {

/// The input and every file that is read along with it. Decodes no picture.
[[nodiscard]] std::vector<Path> files_read_for(const Path& input, const LoadOptions& options,
                                               const Context& context);

/// Requires options that the table of options has passed.
[[nodiscard]] Result<Source> open_source(const Path& input, const LoadOptions& options,
                                         const Context& context, const Monitor& monitor);

/// A photo or a panorama, whichever the picture is. `files` begin with its own.
[[nodiscard]] Source still_source(RgbdPicture rgbd, const LoadOptions& options, std::vector<Path> files);

/// What a source's headers say, with no network run.
struct SourceSurvey {
  DepthChoice depth;
  std::optional<VideoSurvey> video;
};

/// Nothing for a source that is not pictures with depth.
[[nodiscard]] Result<std::optional<SourceSurvey>> survey_source(const Path& input, const LoadOptions& options,
                                                                const Monitor& monitor,
                                                                const Context& context = {});

/// The same source, whose overlays can now be text and files. `open_source` has done this.
[[nodiscard]] Source with_media(Source source);

}  // namespace oriel

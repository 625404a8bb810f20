#pragma once

#include "engine/sequence.hpp"
#include "job/options.hpp"
#include "titles.hpp"

// A project that is being edited. Any moment of it can be drawn, and an edit redoes only what it changes.

namespace oriel::studio {

/// A photo and its disparity in whole levels, as the page has decoded them.
struct DecodedPhoto {
  Image<Rgba8> colour;
  Image<float> depth;
};

struct Request {
  /// A project file. It states its size, and each shot its length, motion and fit, so that a sequence has
  /// nothing left to choose.
  std::string text;
  std::map<std::string, std::shared_ptr<const DecodedPhoto>> photos;  ///< By `input`.
  Letterings letterings;
  int side_px = 0;  ///< The long side to prepare for. 0 stands for the project's own.
  /// The shots to prepare. The rest are let go.
  std::size_t first = 0;
  std::size_t end = 0;
};

struct KeptLayers;

/// A photo with its repairs made.
struct OpenedPhoto {
  std::shared_ptr<const DecodedPhoto> photo;
  GivenOptions options;
  Source source;
  std::shared_ptr<KeptLayers> layers;
};

struct PreparedShot {
  OpenedPhoto opened;
  GivenOptions options;
  std::shared_ptr<const Scene> scene;
};

struct PreparedProject {
  Size size;  ///< Of one view.
  FrameTimes times;
  std::vector<Cue> cues;
  std::vector<std::optional<PreparedShot>> shots;
};

/// It takes what it can from `earlier`.
[[nodiscard]] Result<PreparedProject> prepare_project(const Request& request, const PreparedProject& earlier,
                                                      const Context& context);

/// With views whose long side is `side_px`, or for 0 as they were prepared.
[[nodiscard]] Result<Image<Rgba8>> draw_project(const PreparedProject& project, double time_s, int side_px);

}  // namespace oriel::studio

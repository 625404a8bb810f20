#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/exhibit.hpp"
#include "pipeline/panorama_options.hpp"
#include "pipeline/photo_stage.hpp"

namespace oriel {

struct ExportJob {
  Path input;   ///< A photo, a panorama, a model or a built-in scene.
  Path output;  ///< A .glb or an .html file, or with `tracking` a folder.
  SourceOptions source;
  PhotoStageOptions photo;
  PanoramaOptions panorama;
  ModelOptions model;
  /// The largest view that stays sharp, or for a panorama the size of the whole sphere.
  std::optional<Size> size;
  int quality = 77;  ///< Of the layers' pictures, from 1 to 100.

  std::string title;                                            ///< Default: the input's name.
  std::vector<std::pair<std::string, std::string>> attributes;  ///< Of the page's element.
  bool tracking = false;          ///< Puts the head tracker's files beside the output.
  std::optional<int> serve_port;  ///< Then previews the page until the monitor cancels. 0 is any port.
};

[[nodiscard]] Result<> run(const ExportJob& job, const Monitor& monitor);

}  // namespace oriel

#pragma once

#include <deque>
#include <map>

#include "engine/scene.hpp"

namespace oriel {

/// A swing passes each viewpoint twice. This finds the frames that come again, and has the sink keep them.
class Retracer {
 public:
  Retracer(const Scene::Impl& scene, const FrameTimes& times);

  /// Gives the sink a frame, which it draws unless it was kept. Requires each index in turn.
  [[nodiscard]] Result<> write(std::int64_t index, double time_s, Sink& sink, const Monitor& monitor);

 private:
  [[nodiscard]] std::optional<std::int64_t> next_like(std::int64_t index);

  const Scene::Impl* scene_;
  FrameTimes times_;
  std::deque<FrameState> ahead_;
  std::map<std::int64_t, Rewrite> kept_;  ///< By the index at which each is due.
};

}  // namespace oriel

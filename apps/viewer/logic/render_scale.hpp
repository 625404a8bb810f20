#pragma once

#include <vector>

namespace oriel::viewer {

/// Chooses what share of the window's resolution to draw at, so that frames keep up with the head.
class RenderScale {
 public:
  [[nodiscard]] float moving() const;
  /// For a picture that will stay: as sharp as can be drawn without a noticeable pause.
  [[nodiscard]] float resting() const;

  /// Takes the time that a frame took at `moving()`, and the time from one frame to the next that is wanted.
  void record(double draw_s, double interval_s);

 private:
  int step_ = 0;
  double full_size_s_ = 0;  ///< What a frame would take at scale 1.
  std::vector<float> recent_s_;
};

}  // namespace oriel::viewer

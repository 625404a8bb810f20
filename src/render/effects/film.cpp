#include "render/effects/film.hpp"

#include <utility>

#include "core/limits.hpp"
#include "render/effects/darkroom.hpp"

namespace oriel {

Film::Film(std::shared_ptr<gpu::Device> device) : device_(std::move(device)) {}
Film::Film(Film&&) noexcept = default;
Film& Film::operator=(Film&&) noexcept = default;
Film::~Film() = default;

Result<> Film::expose(const Effects& effects, float sharp_nearness, int sample_count, const DrawSample& draw,
                      ImageView<Rgba8> frame) {
  if (sample_count == 1 && !effects.changes_a_still()) return draw(0, frame);
  const Size drawn{.width = frame.width() * effects.supersample,
                   .height = frame.height() * effects.supersample};
  if (drawn.area() > limits::output_area_px)
    return fail(Errc::too_large,
                "--supersample {} would draw {}x{}, past the limit of {} MP; give a smaller one",
                effects.supersample, drawn.width, drawn.height, limits::output_area_px / 1'000'000);
  if (frame_ != frame.size() || sample_.size() != drawn) {
    frame_ = frame.size();
    sample_ = Image<Rgba8>(drawn);
    darkroom_ = device_ ? gpu_darkroom(*device_, frame_, drawn) : nullptr;
    if (!darkroom_) darkroom_ = simd_darkroom(frame_);
  }

  const Recipe recipe = recipe_of(effects, sharp_nearness, sample_count, frame_);
  const Curves curves = curves_of(effects.contrast);
  for (int index = 0; index < sample_count; ++index) {
    ORIEL_CHECK(draw(index, sample_));
    ORIEL_CHECK(darkroom_->add(recipe, curves, sample_, index == 0));
  }
  return darkroom_->develop(recipe, curves, frame);
}

}  // namespace oriel

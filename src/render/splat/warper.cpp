#include "render/splat/warper.hpp"

#include <utility>

#include "render/gpu/splat_pass.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"

namespace oriel {

Warper::Warper(Processor processor, const RenderOptions& options, std::size_t band_bytes)
    : processor_(std::move(processor)), options_(options), band_bytes_(band_bytes) {
  if (options_.method == Method::layers) options_.method = Method::splat;
}

Warper::~Warper() = default;

Result<> Warper::load(const Panorama& panorama) {
  ORIEL_CHECK(flatten(panorama, sphere_));
  part_ = panorama.part;
  return use(sphere_, part_.wraps());
}

Result<> Warper::load(const LayeredImage& photo) { return use(photo, /*wraps=*/false); }

Result<> Warper::use(const LayeredImage& scene, bool wraps) {
  scene_ = &scene;
  if (!processor_.device) return {};
  if (!pass_) pass_ = std::make_unique<gpu::SplatPass>(*processor_.device, options_);
  Result<> loaded = pass_->load(scene, wraps);
  if (loaded || processor_.backend == Backend::gpu) return loaded;
  pass_.reset();
  processor_ = {};
  return {};
}

Result<> Warper::render(const SphereView& view, ImageView<Rgba8> frame) {
  assert(scene_ == &sphere_);
  return draw(splat_view(sphere_, part_, view, frame.size()), frame);
}

Result<> Warper::render(const SceneView& view, ImageView<Rgba8> frame) {
  return draw(splat_view(*scene_, view), frame);
}

Result<> Warper::draw(const SplatView& view, ImageView<Rgba8> frame) {
  if (pass_) return pass_->draw(view, frame, band_bytes_);
  splat_simd(*scene_, view, options_, z_buffer_, frame);
  return {};
}

}  // namespace oriel

#include "render/gpu/scene_textures.hpp"
#include "render/march/march.hpp"
#include "render/march/plan.hpp"
#include "render/warp/warp.hpp"

namespace oriel {
namespace {

constexpr int plan_group_tiles = 16;
constexpr int plan_threads = 4;  // For each tile.
/// Of `TilePlan` in plan.wgsl.
constexpr std::size_t plan_bytes = 32;

std::string march_source() {
  return gpu::wgsl_constants({{"cubic_sharpening", cubic_sharpening},
                              {"gentle_slope", gentle_slope},
                              {"guard_px", guard_px},
                              {"least_facing", least_facing},
                              {"least_step", least_step},
                              {"least_transmittance", least_transmittance},
                              {"least_weight", Rays::least_weight},
                              {"max_nearness", max_nearness},
                              {"refinement_steps", refinement_steps},
                              {"search_tolerance", search_tolerance},
                              {"slack_px", slack_px},
                              {"slice_nearness", slice_nearness}},
                             {{"backstop_halvings", backstop_halvings},
                              {"plan_group_tiles", plan_group_tiles},
                              {"plan_threads", plan_threads},
                              {"search_taps", search_taps},
                              {"tile_px", tile_px}}) +
#include "march_shaders.inc"
      ;
}

}  // namespace

Result<> march_gpu(const gpu::SceneTextures& scene, const SceneView& view, const RenderOptions& options,
                   int first_row, const RenderTarget& output) {
  const gpu::Shader shader{"march", march_source};
  const gpu::SceneTextures::Band band{view, options.show_holes, first_row, output};
  if (options.method != Method::layers)
    return scene.run(shader, band, {},
                     {{options.method == Method::shift ? "shift" : "search", output.size()}});
  const Size tiles = tile_grid(output.size());
  const gpu::SharedBuffer plans = scene.device()->spare_buffer(tiles.area() * plan_bytes);
  return scene.run(shader, band, {gpu::reads(scene.tiles()), gpu::writes(plans.get())},
                   {{"plan_tiles", tiles, {plan_group_tiles, 1}}, {"layers", tiles, {1, 1}}});
}

}  // namespace oriel

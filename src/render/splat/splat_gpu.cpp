#include "core/formatted.hpp"
#include "render/gpu/scene_textures.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"

namespace oriel {
namespace {

/// A warp is then a block of 8x4, and so an outline sends few warps the long way.
constexpr Size splat_group{.width = 8, .height = 16};
constexpr Size clear_group{.width = 64, .height = 4};

/// `Splat` of splat.wgsl.
struct alignas(16) SplatUniforms {
  vec3 eye;
  float farthest;
  vec3 stereo;
  float unit;
  vec2 texel_at_zero;
  vec2 texels_per_rad;
  vec2 first_angles;
  vec2 rad_per_texel;
  vec2 pixel_angles;
  vec2 rad_per_pixel;
  Size cells;
  glm::ivec2 first_texel;
  Size texel_count;
  float top;
  int halvings;
  int equirect;
};
static_assert(sizeof(SplatUniforms) == 128);

std::string splat_source(Method method, bool sphere) {
  return gpu::wgsl_constants({{"apart_px", apart_px},
                              {"cubic_sharpening", cubic_sharpening},
                              {"fill_inset_px", fill_inset_px},
                              {"fill_mirror", fill_mirror},
                              {"first_reach", first_reach},
                              {"guard_px", guard_px},
                              {"landing_px", landing_px},
                              {"least_weight", Rays::least_weight},
                              {"max_nearness", max_nearness},
                              {"search_taps", search_taps},
                              {"search_tolerance", search_tolerance},
                              {"second_reach", second_reach},
                              {"slice_nearness", slice_nearness}},
                             {{"by_search", method == Method::search},
                              {"by_splat", method == Method::splat},
                              {"clear_height", clear_group.height},
                              {"clear_width", clear_group.width},
                              {"splat_height", splat_group.height},
                              {"splat_width", splat_group.width},
                              {"of_sphere", sphere}}) +
#include "splat_shaders.inc"
      ;
}

SplatUniforms splat_uniforms(const gpu::SceneTextures& scene, const SplatView& view) {
  const int border = view.sphere ? flat_border_px : 0;
  const glm::ivec2 first(scene.wraps() ? 0 : border, border);
  const Size texels = scene.size();
  SplatUniforms uniforms{.eye = view.eye_m,
                         .farthest = view.farthest,
                         .stereo = view.stereo_m,
                         .unit = view.unit,
                         .cells = view.cells,
                         .first_texel = first,
                         .texel_count = {texels.width - 2 * first.x, texels.height - 2 * first.y},
                         .top = view.top,
                         .halvings = view.halvings,
                         .equirect = view.equirect ? 1 : 0};
  if (view.sphere) {
    uniforms.texel_at_zero =
        view.texels.pixel_at({0, 0}) + vec2(scene.wraps() ? texels.width - border : 0, 0);
    uniforms.texels_per_rad = view.texels.px_per_rad;
    uniforms.first_angles = view.texels.angles_at(vec2(border, border));
    uniforms.rad_per_texel = 1.0f / view.texels.px_per_rad;
    uniforms.pixel_angles = view.pixels.angles_at({0, 0});
    uniforms.rad_per_pixel = 1.0f / view.pixels.px_per_rad;
  }
  return uniforms;
}

}  // namespace

Result<> splat_gpu(const gpu::SceneTextures& scene, const SplatView& view, const RenderOptions& options,
                   Size band_size, const RenderTarget& target) {
  const gpu::Shader shader{formatted("splat {} {}", static_cast<int>(options.method), view.sphere),
                           [&] { return splat_source(options.method, view.sphere); }};
  const SplatUniforms splat = splat_uniforms(scene, view);
  const gpu::SharedBuffer z_buffer = scene.device()->spare_buffer(view.cells.area() * sizeof(std::uint32_t));
  return draw_on_gpu(
      scene.device(), target, band_size,
      [&](const RenderTarget& part, Rect area) -> Result<> {
        const gpu::SceneTextures::Band band{
            {.rays = view.rays, .focus = view.focus}, options.show_holes, area.y, part};
        // The band at the top fills the z-buffer, and the others use it.
        if (options.method == Method::splat && area.y == 0)
          ORIEL_CHECK(
              scene.run(shader, band, {gpu::uniforms(splat), gpu::writes(z_buffer.get())},
                        {{"clear", view.cells, clear_group}, {"scatter", splat.texel_count, splat_group}}));
        return scene.run(shader, band, {gpu::uniforms(splat), gpu::reads(z_buffer.get())},
                         {{"gather", area.size(), splat_group}});
      },
      scene.drawn());
}

}  // namespace oriel

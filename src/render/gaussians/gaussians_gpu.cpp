#include "render/gaussians/kernels.hpp"
#include "render/gpu/kernel.hpp"

namespace oriel::gaussians {
namespace {

constexpr int tile_px = 16;
constexpr int group_size = tile_px * tile_px;
/// A part's rows and columns of tiles together are as many as a group's threads.
constexpr int part_tiles = group_size / 2;
constexpr Size part_size{.width = part_tiles * tile_px, .height = part_tiles * tile_px};
constexpr int slab_size = group_size * 128;
constexpr int slab_words = part_tiles * part_tiles / 32;
/// Tiles read footprints in no order, which is quick only while those of a pass fit in the GPU's caches.
constexpr int pass_slabs = 32;
constexpr std::uint32_t pass_size = pass_slabs * slab_size;

/// `View` of gaussians.wgsl.
struct alignas(16) ViewUniforms {
  glm::mat3x4 pixel;
  glm::vec4 depth_over;
  glm::vec4 depth_under;
  vec3 eye;
  float near;
  vec3 background;
  std::uint32_t antialiased;
  vec2 frame;
  vec2 corner;
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t is_last;
  std::uint32_t harmonic_terms;
  std::uint32_t line_length;
};
static_assert(sizeof(ViewUniforms) == 160 && sizeof(Gaussian) == 64 && sizeof(Footprint) == 48);

std::string gaussians_source() {
  return gpu::wgsl_constants({{"added_variance_px2", added_variance_px2},
                              {"harmonic_step", harmonic_step},
                              {"faintest_alpha", faintest_alpha},
                              {"least_clear", least_clear},
                              {"longest_axis_px", longest_axis_px},
                              {"most_alpha", most_alpha},
                              {"slope_reach", slope_reach}},
                             {{"part_tiles", part_tiles},
                              {"pass_slabs", pass_slabs},
                              {"slab_size", slab_size},
                              {"slab_words", slab_words},
                              {"tile_px", tile_px}}) +
#include "gaussians_shader.inc"
      ;
}

std::size_t groups_for(std::size_t count) { return (count + group_size - 1) / group_size; }
std::size_t slabs_for(std::size_t count) { return (count + slab_size - 1) / slab_size; }
std::size_t line_bytes(std::size_t count) { return groups_for(count) * group_size / 8; }

}  // namespace

bool fits(const gpu::Device& device, const Gaussians& scene) {
  return device.can_bind(
      std::max(std::span(scene.items).size_bytes(), std::span(scene.harmonics).size_bytes()));
}

Result<GpuScene> upload(const std::shared_ptr<gpu::Device>& device, const Gaussians& scene) {
  constexpr std::size_t word_bytes = 4;
  // No binding may be empty, and only whole words can be written.
  const auto buffer = [&](std::size_t bytes) {
    return device->create_buffer(std::max(bytes / word_bytes * word_bytes + word_bytes, sizeof(Gaussian)),
                                 WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  };
  const auto filled = [&](std::span<const std::byte> bytes) {
    gpu::Buffer made = buffer(bytes.size());
    const std::size_t whole = bytes.size() / word_bytes * word_bytes;
    std::array<std::byte, word_bytes> rest{};
    std::ranges::copy(bytes.subspan(whole), rest.begin());
    if (whole > 0) wgpuQueueWriteBuffer(device->queue(), made.get(), 0, bytes.data(), whole);
    wgpuQueueWriteBuffer(device->queue(), made.get(), whole, rest.data(), rest.size());
    return made;
  };
  const std::size_t count = std::min<std::size_t>(scene.items.size(), pass_size);
  GpuScene uploaded{.device = device,
                    .items = filled(std::as_bytes(std::span(scene.items))),
                    .harmonics = filled(std::as_bytes(std::span(scene.harmonics))),
                    .footprints = buffer(count * sizeof(Footprint)),
                    .line_bits = buffer(group_size * line_bytes(count)),
                    .slab_bits = buffer(slabs_for(count) * slab_words * word_bytes),
                    .count = static_cast<std::uint32_t>(scene.items.size()),
                    .harmonic_terms = static_cast<std::uint32_t>(scene.harmonic_terms),
                    .antialiased = scene.antialiased};
  // Submitting lets go of the staging memory.
  ORIEL_CHECK(device->submit([](WGPUCommandEncoder) {}));
  return uploaded;
}

Result<> draw_gpu(const GpuScene& scene, const GaussianView& view, const RenderTarget& target) {
  constexpr std::size_t kept_pixel_bytes = 5 * sizeof(float);
  const gpu::Shader shader{"gaussians", gaussians_source};
  ViewUniforms uniforms{.pixel = view.pixel,
                        .depth_over = view.depth_over,
                        .depth_under = view.depth_under,
                        .eye = view.eye,
                        .near = view.near,
                        .background = view.background,
                        .antialiased = scene.antialiased ? 1U : 0U,
                        .frame = extent_of(target.size()),
                        .harmonic_terms = scene.harmonic_terms};
  return draw_on_gpu(scene.device, target, part_size, [&](const RenderTarget& part, Rect area) -> Result<> {
    const Size whole_tiles{area.width + tile_px - 1, area.height + tile_px - 1};
    const gpu::SharedBuffer between_passes =
        scene.device->spare_buffer(kept_pixel_bytes * (scene.count > pass_size ? whole_tiles.area() : 1));
    uniforms.corner = {area.x, area.y};
    for (uniforms.first = 0; uniforms.first < std::max(scene.count, 1U); uniforms.first += pass_size) {
      uniforms.count = std::min(scene.count - uniforms.first, pass_size);
      uniforms.is_last = uniforms.first + uniforms.count == scene.count ? 1 : 0;
      uniforms.line_length = static_cast<std::uint32_t>(line_bytes(uniforms.count) / sizeof(glm::uvec4));
      ORIEL_CHECK(gpu::run(
          shader,
          {.output = part,
           .more = {gpu::uniforms(uniforms), gpu::reads(scene.items.get()), gpu::reads(scene.harmonics.get()),
                    gpu::writes(scene.footprints.get()), gpu::writes(scene.line_bits.get()),
                    gpu::writes(scene.slab_bits.get()), gpu::writes(between_passes.get())}},
          {{"clear_slabs", {slab_words, static_cast<int>(slabs_for(uniforms.count))}, {group_size, 1}},
           {"project", {static_cast<int>(uniforms.count), 1}, {group_size, 1}},
           {"blend", area.size(), {tile_px, tile_px}}}));
    }
    return {};
  });
}

}  // namespace oriel::gaussians

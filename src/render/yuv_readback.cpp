#include "render/yuv_readback.hpp"

#include "core/formatted.hpp"
#include "core/yuv420.hpp"
#include "render/gpu/kernel.hpp"

namespace oriel {
namespace {

std::string yuv_source() {
  std::string source = "struct Weights { weights: vec3i, bias: i32, shift: u32 }\n";
  for (const auto& [name, row] : {std::pair{"luma", bt709::luma},
                                  {"blue_difference", bt709::blue_difference},
                                  {"red_difference", bt709::red_difference}})
    source += formatted("const {} = Weights(vec3i({}, {}, {}), {}, {});\n", name, row.r, row.g, row.b,
                        row.bias(), row.shift);
  return source +
#include "yuv_shaders.inc"
      ;
}

/// Of a row of chroma.
int chroma_words(Size frame) { return (frame.width + 7) / 8; }

}  // namespace

bool YuvReadback::suits(const RenderTarget& frame) {
  return frame.on_gpu() && frame.size().width % 2 == 0 && frame.size().height % 2 == 0;
}

Result<YuvReadback> YuvReadback::start(const RenderTarget& frame) {
  assert(suits(frame));
  YuvReadback readback;
  const Size size = readback.size_ = frame.size();
  const RenderTarget planes(frame.device(), {2 * chroma_words(size), size.height / 2 * 3}, {});
  readback.stride_ = planes.colour_plane().stride;
  ORIEL_CHECK(gpu::run({"yuv", yuv_source}, {.output = planes, .source = &frame},
                       {{"convert", {chroma_words(size), size.height / 2}}}));
  ORIEL_TRY(readback.reading_, frame.device()->start_reading(gpu::buffer_of(planes), 0,
                                                             readback.stride_ * planes.size().height));
  return readback;
}

Result<> YuvReadback::finish(const std::function<Result<>(const Yuv420Frame&)>& use) {
  Result<> used;
  ORIEL_CHECK(reading_->finish([&](const std::byte* bytes) {
    const auto* const y = reinterpret_cast<const std::uint8_t*>(bytes);
    const std::uint8_t* const cb = y + stride_ * size_.height;
    const Size half{.width = size_.width / 2, .height = size_.height / 2};
    used = use({.y = {y, size_, stride_},
                .cb = {cb, half, stride_},
                .cr = {cb + 4 * chroma_words(size_), half, stride_}});
  }));
  return used;
}

}  // namespace oriel

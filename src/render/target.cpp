#include "render/target.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "render/gpu/kernel.hpp"
#include "render/layout/layout.hpp"
#include "render/pool.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

using Plane = RenderTarget::Plane;

/// WebGPU copies a texture only to rows that are a multiple of 256 bytes apart.
int gpu_row_px(int width) { return (width + 63) / 64 * 64; }

std::ptrdiff_t colour_bytes(TargetFormat format) {
  return format.precision == Precision::unorm8 ? sizeof(Rgba8) : sizeof(Rgba16);
}

std::size_t bytes_of(Size size, TargetFormat format) {
  return size.area() * (colour_bytes(format) + (format.depth ? sizeof(float) : 0));
}

template <class T>
Plane plane_of(ImageView<T> pixels) {
  constexpr std::ptrdiff_t bytes = sizeof(T);
  return {.host = reinterpret_cast<std::byte*>(pixels.row(0)),
          .stride = pixels.stride() * bytes,
          .pixel_bytes = bytes};
}

/// The planes that both have.
std::vector<std::pair<Plane, Plane>> shared_planes(const RenderTarget& from, const RenderTarget& to) {
  std::vector<std::pair<Plane, Plane>> planes{{from.colour_plane(), to.colour_plane()}};
  if (from.format().depth && to.format().depth) planes.emplace_back(from.depth_plane(), to.depth_plane());
  return planes;
}

/// Planes whose pixels differ in size are colour of 8 and of 16 bits.
void copy_plane(const std::byte* first_row, const Plane& from, const Plane& to, Size size) {
  constexpr int gain = deep_levels;
  parallel_for(size.height, [&](int y) {
    const auto* const in = reinterpret_cast<const std::uint8_t*>(first_row + y * from.stride);
    auto* const out = reinterpret_cast<std::uint8_t*>(to.host + to.start + y * to.stride);
    if (from.pixel_bytes == to.pixel_bytes)
      std::memcpy(out, in, size.width * to.pixel_bytes);
    else if (from.pixel_bytes < to.pixel_bytes)
      std::transform(in, in + 4 * size.width, reinterpret_cast<std::uint16_t*>(out),
                     [](int level) { return static_cast<std::uint16_t>(level * gain); });
    else
      for (int i = 0; i < 4 * size.width; ++i)
        out[i] = static_cast<std::uint8_t>((reinterpret_cast<const std::uint16_t*>(in)[i] + gain / 2) / gain);
  });
}

Result<> read_back(const RenderTarget& from, const RenderTarget& to) {
  // A large frame comes in bands, so that the host copies one out while the bus carries the next.
  constexpr std::ptrdiff_t least_band_px = 2'000'000;
  constexpr std::ptrdiff_t most_bands = 6;
  const auto [width, height] = from.size();
  const auto bands =
      static_cast<int>(std::clamp<std::ptrdiff_t>(from.size().area() / least_band_px, 1, most_bands));
  const int rows = (height + bands - 1) / bands;
  std::vector<std::function<Result<>()>> arrivals;
  for (int y = 0; y < height; y += rows) {
    const Rect band{.y = y, .width = width, .height = std::min(rows, height - y)};
    for (const auto& planes : shared_planes(from.crop(band), to.crop(band))) {
      const Plane& source = planes.first;
      ORIEL_TRY(const std::shared_ptr<gpu::Reading> reading,
                from.device()->start_reading(gpu::buffer_of(from), source.start,
                                             (band.height - 1) * source.stride + width * source.pixel_bytes));
      arrivals.emplace_back([=] {
        return reading->finish(
            [&](const std::byte* bytes) { copy_plane(bytes, planes.first, planes.second, band.size()); });
      });
    }
  }
  for (const auto& arrive : arrivals) ORIEL_CHECK(arrive());
  return {};
}

/// By way of a whole buffer, since one write cannot skip what lies beside a crop.
Result<> upload(const RenderTarget& from, const RenderTarget& to) {
  TargetFormat format = to.format();
  format.depth &= from.format().depth;
  const RenderTarget whole(to.device(), to.size(), format);
  std::vector<std::byte> bytes(bytes_of({gpu_row_px(to.size().width), to.size().height}, format));
  for (auto [source, staged] : shared_planes(from, whole)) {
    staged.host = bytes.data();
    copy_plane(source.host + source.start, source, staged, to.size());
  }
  ORIEL_CHECK(to.device()->flush());
  wgpuQueueWriteBuffer(to.device()->queue(), gpu::buffer_of(whole), 0, bytes.data(), bytes.size());
  return copy(whole, to);
}

bool needs_converting(TargetFormat from, TargetFormat to) {
  return from.colour_space == ColourSpace::srgb &&
         (to.colour_space != ColourSpace::srgb || (from.premultiplied && !to.premultiplied));
}

bool takes_as_drawn(const RenderTarget& target, TargetFormat drawn) {
  return target.format().precision == drawn.precision && !needs_converting(drawn, target.format());
}

/// The levels are converted where they are, and then moved.
Result<> copy_converted(const RenderTarget& from, const RenderTarget& to) {
  if (from.on_gpu() == to.on_gpu()) return convert_srgb(from, to);
  Pool memory;
  const TargetFormat format = to.format().with_depth(from.format().depth && to.format().depth);
  const RenderTarget converted = from.on_gpu() ? RenderTarget(from.device(), to.size(), format)
                                               : RenderTarget(memory, to.size(), format);
  return convert_srgb(from, converted).and_then([&] { return copy(converted, to); });
}

HostPixels host_pixels(const RenderTarget& target) {
  if (target.format().precision == Precision::unorm8)
    return {.colour = target.colour(), .inverse_depth = target.inverse_depth()};
  return {.inverse_depth = target.inverse_depth(), .deep = target.colour<Rgba16>()};
}

Result<> work_on_host(const RenderTarget& target, TargetFormat drawn, bool keeps,
                      const std::function<void(HostPixels)>& draw) {
  if (!target.on_gpu() && takes_as_drawn(target, drawn)) {
    draw(host_pixels(target));
    return {};
  }
  Pool memory;
  const RenderTarget scratch(memory, target.size(), drawn.with_depth(target.format().depth));
  if (keeps) ORIEL_CHECK(copy(target, scratch));
  draw(host_pixels(scratch));
  return copy(scratch, target);
}

}  // namespace

TargetFormat target_format(const PixelFormat& pixels) {
  return {.precision = is_deep(pixels) ? Precision::unorm16 : Precision::unorm8,
          .colour_space = pixels.space,
          .alpha = pixels.alpha};
}

RenderTarget::RenderTarget(ImageView<Rgba16> colour, ImageView<float> inverse_depth,
                           const PixelFormat& pixels)
    : size_(colour.size()),
      format_{.precision = Precision::unorm16,
              .colour_space = pixels.space,
              .depth = inverse_depth.width() > 0,
              .alpha = pixels.alpha},
      colour_(plane_of(colour)),
      depth_(plane_of(inverse_depth)) {
  assert(!format_.depth || inverse_depth.size() == size_);
}

RenderTarget::RenderTarget(ImageView<Rgba8> colour, ImageView<float> inverse_depth)
    : size_(colour.size()),
      format_{.depth = inverse_depth.width() > 0},
      colour_(plane_of(colour)),
      depth_(plane_of(inverse_depth)) {
  assert(!format_.depth || inverse_depth.size() == size_);
}

RenderTarget::RenderTarget(Pool& host_memory, Size size, TargetFormat format) : size_(size), format_(format) {
  memory_ = host_memory.take(lay_out(size.width));
  colour_.host = depth_.host = static_cast<std::byte*>(memory_.get());
}

RenderTarget::RenderTarget(std::shared_ptr<gpu::Device> device, Size size, TargetFormat format)
    : device_(std::move(device)), size_(size), format_(format) {
  memory_ = device_->spare_buffer(lay_out(gpu_row_px(size.width)));
}

bool RenderTarget::fits(const gpu::Device& device, Size size, TargetFormat format) {
  return device.can_bind(bytes_of({gpu_row_px(size.width), size.height}, format));
}

std::size_t RenderTarget::lay_out(int row_px) {
  constexpr std::ptrdiff_t depth_bytes = sizeof(float);
  colour_ = {.stride = row_px * colour_bytes(format_), .pixel_bytes = colour_bytes(format_)};
  depth_ = {
      .start = colour_.stride * size_.height, .stride = row_px * depth_bytes, .pixel_bytes = depth_bytes};
  return bytes_of({row_px, size_.height}, format_);
}

RenderTarget RenderTarget::crop(Rect area) const {
  assert(size_.contains(area.x, area.y) && size_.contains(area.x + area.width - 1, area.y + area.height - 1));
  RenderTarget part = *this;
  part.size_ = area.size();
  for (Plane* plane : {&part.colour_, &part.depth_})
    plane->start += area.y * plane->stride + area.x * plane->pixel_bytes;
  return part;
}

Result<> copy(const RenderTarget& from, const RenderTarget& to) {
  assert(from.size() == to.size());
  if (needs_converting(from.format(), to.format())) return copy_converted(from, to);
  if (from.on_gpu() && to.on_gpu())
    return gpu::run({.name = "target"}, {.output = to, .source = &from}, {{"copy", to.size()}});
  if (from.on_gpu()) return read_back(from, to);
  if (to.on_gpu()) return upload(from, to);
  for (const auto& [source, plane] : shared_planes(from, to))
    copy_plane(source.host + source.start, source, plane, to.size());
  return {};
}

Result<> draw_on_host(const RenderTarget& target, const std::function<void(HostPixels)>& draw,
                      TargetFormat drawn) {
  return work_on_host(target, drawn, /*keeps=*/false, draw);
}

Result<> edit_on_host(const RenderTarget& target, const std::function<void(HostPixels)>& edit) {
  return work_on_host(target, target.format(), /*keeps=*/true, edit);
}

Result<RenderTarget> on_host(const RenderTarget& frame, Pool& memory) {
  if (!frame.on_gpu()) return frame;
  RenderTarget copied(memory, frame.size(), frame.format());
  ORIEL_CHECK(copy(frame, copied));
  return copied;
}

Result<> draw_on_gpu(const std::shared_ptr<gpu::Device>& device, const RenderTarget& target, Size tile,
                     const std::function<Result<>(const RenderTarget&, Rect)>& draw, TargetFormat drawn) {
  assert(!target.on_gpu() || target.device() == device);
  const bool in_place = target.on_gpu() && takes_as_drawn(target, drawn);
  const auto [width, height] = target.size();
  for (int y = 0; y < height; y += tile.height) {
    for (int x = 0; x < width; x += tile.width) {
      const Rect area{x, y, std::min(tile.width, width - x), std::min(tile.height, height - y)};
      const RenderTarget part =
          in_place ? target.crop(area)
                   : RenderTarget(device, area.size(), drawn.with_depth(target.format().depth));
      ORIEL_CHECK(draw(part, area));
      if (!in_place) ORIEL_CHECK(copy(part, target.crop(area)));
    }
  }
  return {};
}

}  // namespace oriel

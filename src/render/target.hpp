#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "oriel/colour.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"

namespace oriel {

namespace gpu {
class Device;
}
class Pool;

/// Of colour and alpha.
enum class Precision : std::uint8_t { unorm8, unorm16 };

struct TargetFormat {
  Precision precision = Precision::unorm8;
  /// Only render/transfer.hpp and gpu/target.wgsl turn levels into light and back.
  ColourSpace colour_space = ColourSpace::srgb;
  bool depth = false;
  bool alpha = false;          ///< Whether anything may be left transparent. It takes 16 bits.
  bool premultiplied = false;  ///< In linear light, as a rasteriser leaves it. `copy` undoes that.

  [[nodiscard]] TargetFormat with_depth(bool wanted) const {
    TargetFormat format = *this;
    format.depth = wanted;
    return format;
  }
};

/// What frames of these pixels are drawn in.
[[nodiscard]] TargetFormat target_format(const PixelFormat& pixels);

/// What a kernel on the CPU draws into.
struct HostPixels {
  ImageView<Rgba8> colour;
  ImageView<float> inverse_depth;  ///< Empty unless depth is wanted.
  ImageView<Rgba16> deep;          ///< In place of `colour`, for a kernel that draws 16 bits.

  [[nodiscard]] bool is_deep() const { return deep.width() > 0; }
  [[nodiscard]] Size size() const { return is_deep() ? deep.size() : colour.size(); }
  [[nodiscard]] int width() const { return size().width; }
  [[nodiscard]] int height() const { return size().height; }
  [[nodiscard]] bool has_depth() const { return inverse_depth.width() > 0; }
  /// Calls `use` with whichever colour it has.
  template <class Use>
  void visit_colour(const Use& use) const {
    is_deep() ? use(deep) : use(colour);
  }
};

/// Colour with straight alpha, and inverse depth if its format asks for it, on the host or on a GPU. Depth is
/// in the measure of whatever was drawn. Like an ImageView it is a handle: copies and crops share the pixels.
class RenderTarget {
 public:
  /// Where rows lie in the host's memory or in the GPU's buffer. All are in bytes.
  struct Plane {
    std::byte* host = nullptr;
    std::ptrdiff_t start = 0;
    std::ptrdiff_t stride = 0;
    std::ptrdiff_t pixel_bytes = 0;
  };

  /// These three borrow the caller's pixels.
  RenderTarget(ImageView<Rgba8> colour, ImageView<float> inverse_depth = {});
  RenderTarget(ImageView<Rgba16> colour, ImageView<float> inverse_depth, const PixelFormat& pixels);
  RenderTarget(Image<Rgba8>& colour) : RenderTarget(colour.view()) {}
  RenderTarget(Pool& host_memory, Size size, TargetFormat format);
  /// Requires it to fit.
  RenderTarget(std::shared_ptr<gpu::Device> device, Size size, TargetFormat format);
  [[nodiscard]] static bool fits(const gpu::Device& device, Size size, TargetFormat format);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] TargetFormat format() const { return format_; }
  [[nodiscard]] bool on_gpu() const { return device_ != nullptr; }
  [[nodiscard]] RenderTarget crop(Rect area) const;

  // On the host. `Pixel` must be that of the precision.
  template <class Pixel = Rgba8>
  [[nodiscard]] ImageView<Pixel> colour() const {
    return view_of<Pixel>(colour_);
  }
  [[nodiscard]] ImageView<float> inverse_depth() const {
    return format_.depth ? view_of<float>(depth_) : ImageView<float>();
  }
  /// Calls `use` with the colour at its own precision.
  template <class Use>
  void visit_colour(const Use& use) const {
    format_.precision == Precision::unorm8 ? use(colour<Rgba8>()) : use(colour<Rgba16>());
  }

  // On the GPU, both planes are in one WGPUBuffer.
  [[nodiscard]] const std::shared_ptr<gpu::Device>& device() const { return device_; }
  [[nodiscard]] void* buffer() const { return memory_.get(); }
  [[nodiscard]] const Plane& colour_plane() const { return colour_; }
  [[nodiscard]] const Plane& depth_plane() const { return depth_; }

 private:
  /// Puts depth after colour, and returns the bytes that both take.
  std::size_t lay_out(int row_px);

  template <class T>
  [[nodiscard]] ImageView<T> view_of(const Plane& plane) const {
    assert(!on_gpu() && plane.pixel_bytes == sizeof(T));
    return {reinterpret_cast<T*>(plane.host + plane.start), size_, plane.stride / plane.pixel_bytes};
  }

  std::shared_ptr<gpu::Device> device_;
  std::shared_ptr<void> memory_;
  Size size_;
  TargetFormat format_;
  Plane colour_;
  Plane depth_;
};

/// Between targets of one size, in any place and precision. sRGB is converted to any other space; the levels
/// of those are copied as they are. Depth is copied if both have it. A copy from the GPU to the host waits
/// for all that was drawn.
[[nodiscard]] Result<> copy(const RenderTarget& from, const RenderTarget& to);

// These let any renderer draw into any target: straight into it where they can, and else by way of a copy.
// `drawn` is what the renderer draws.

[[nodiscard]] Result<> draw_on_host(const RenderTarget& target, const std::function<void(HostPixels)>& draw,
                                    TargetFormat drawn = {});
/// The same for changing what is already there, in the target's own format.
[[nodiscard]] Result<> edit_on_host(const RenderTarget& target, const std::function<void(HostPixels)>& edit);

/// `draw` is given each `area` of the target in turn, none larger than `tile`, on `device`.
[[nodiscard]] Result<> draw_on_gpu(const std::shared_ptr<gpu::Device>& device, const RenderTarget& target,
                                   Size tile,
                                   const std::function<Result<>(const RenderTarget& part, Rect area)>& draw,
                                   TargetFormat drawn = {});

/// The frame itself if it is on the host, and else a copy in `memory`.
[[nodiscard]] Result<RenderTarget> on_host(const RenderTarget& frame, Pool& memory);

}  // namespace oriel

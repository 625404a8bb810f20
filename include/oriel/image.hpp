#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace oriel {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::ptrdiff_t area() const { return std::ptrdiff_t{width} * height; }
  [[nodiscard]] constexpr bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height;
  }
  bool operator==(const Size&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr Size size() const { return {.width = width, .height = height}; }
  [[nodiscard]] constexpr bool contains(int px, int py) const { return size().contains(px - x, py - y); }
  bool operator==(const Rect&) const = default;
};

/// Alpha is straight, and colour is sRGB unless a `PixelFormat` goes with it.
struct alignas(4) Rgba8 {
  std::uint8_t r, g, b, a;
  bool operator==(const Rgba8&) const = default;
};

struct alignas(8) Rgba16 {
  std::uint16_t r, g, b, a;
  bool operator==(const Rgba16&) const = default;
};

/// Pixels that someone else owns, top row first. `T` is const for a view that only reads.
template <class T>
class ImageView {
 public:
  ImageView() = default;
  /// `stride` counts pixels, not bytes.
  ImageView(T* pixels, Size size, std::ptrdiff_t stride) : pixels_(pixels), size_(size), stride_(stride) {}
  ImageView(T* pixels, Size size) : ImageView(pixels, size, size.width) {}

  operator ImageView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {pixels_, size_, stride_};
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] T* row(int y) const { return pixels_ + y * stride_; }
  [[nodiscard]] T& operator()(int x, int y) const {
    assert(size_.contains(x, y));
    return row(y)[x];
  }
  [[nodiscard]] ImageView crop(Rect area) const { return {&(*this)(area.x, area.y), area.size(), stride_}; }

 private:
  T* pixels_ = nullptr;
  Size size_;
  std::ptrdiff_t stride_ = 0;
};

/// Owns pixels with no gap between rows. Move-only, so that every copy is a visible `clone`.
template <class T>
class Image {
 public:
  Image() = default;
  /// The pixels are left uninitialised.
  explicit Image(Size size) : pixels_(std::make_unique_for_overwrite<T[]>(size.area())), size_(size) {}
  Image(Size size, T value) : Image(size) { std::ranges::fill(pixels(), value); }
  explicit Image(ImageView<const T> source) : Image(source.size()) {
    for (int y = 0; y < height(); ++y) std::copy_n(source.row(y), width(), row(y));
  }

  [[nodiscard]] Image clone() const { return Image(view()); }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] bool empty() const { return pixels_ == nullptr; }

  [[nodiscard]] ImageView<T> view() { return {pixels_.get(), size_}; }
  [[nodiscard]] ImageView<const T> view() const { return {pixels_.get(), size_}; }
  operator ImageView<T>() { return view(); }
  operator ImageView<const T>() const { return view(); }

  [[nodiscard]] std::span<T> pixels() { return {pixels_.get(), static_cast<std::size_t>(size_.area())}; }
  [[nodiscard]] std::span<const T> pixels() const {
    return {pixels_.get(), static_cast<std::size_t>(size_.area())};
  }
  [[nodiscard]] T* row(int y) { return view().row(y); }
  [[nodiscard]] const T* row(int y) const { return view().row(y); }
  [[nodiscard]] T& operator()(int x, int y) { return view()(x, y); }
  [[nodiscard]] const T& operator()(int x, int y) const { return view()(x, y); }
  /// The pixel at `y * width + x`.
  [[nodiscard]] T& operator[](std::ptrdiff_t index) { return pixels()[index]; }
  [[nodiscard]] const T& operator[](std::ptrdiff_t index) const { return pixels()[index]; }

 private:
  std::unique_ptr<T[]> pixels_;
  Size size_;
};

/// Limited-range BT.709. The chroma planes have half the width and half the height. Chroma is sited as H.264
/// assumes: on the even columns, halfway between two rows.
template <class Level>
struct Yuv420Planes {
  ImageView<Level> y, cb, cr;
};
using Yuv420View = Yuv420Planes<std::uint8_t>;
using Yuv420Frame = Yuv420Planes<const std::uint8_t>;

}  // namespace oriel

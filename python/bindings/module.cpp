// oriel._core. The package round it gives names, defaults and arrays of the right layout; nothing here
// trusts it to.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/tuple.h>

#include <mutex>

#include "calls.hpp"
#include "core/formatted.hpp"
#include "core/path.hpp"
#include "io/video/video_format.hpp"
#include "oriel/oriel.hpp"
#include "photo/arguments.hpp"
#include "view/motion.hpp"

namespace oriel::python {
namespace {

using PixelsIn = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using PixelsOut = nb::ndarray<std::uint8_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using DepthIn = nb::ndarray<const float, nb::ndim<2>, nb::device::cpu>;
using Triple = std::array<float, 3>;

/// `Pixel` is four bytes. Rows may have gaps between them, but nothing else may.
template <class Pixel, class Array>
ImageView<Pixel> view_of(const Array& array) {
  const std::int64_t per_pixel = array.ndim() == 3 ? 4 : 1;
  const auto side = [&](int axis) {
    return static_cast<int>(std::min<std::size_t>(array.shape(axis), 1 << 30));
  };
  const Size size{.width = side(1), .height = side(0)};
  const std::int64_t stride = size.height > 1 ? array.stride(0) : per_pixel * size.width;
  if (reinterpret_cast<std::uintptr_t>(array.data()) % 4 != 0 || stride % per_pixel != 0 ||
      (size.width > 1 && array.stride(1) != per_pixel) || (array.ndim() == 3 && array.stride(2) != 1))
    raise_error(
        {Errc::bad_option, "the array's rows must each be one aligned block; use numpy.ascontiguousarray"});
  const ImageView<Pixel> view(reinterpret_cast<Pixel*>(array.data()), size, stride / per_pixel);
  value_of(check_pixels("array", view));
  return view;
}

template <class T>
T field(nb::handle options, const char* name) {
  const nb::object value = options[name];
  if (T converted{}; nb::try_cast(value, converted)) return converted;
  throw nb::type_error(formatted("{} cannot be {}", name, nb::repr(value).c_str()).c_str());
}

template <class T>
void take(nb::handle options, const char* name, T& target) {
  target = field<T>(options, name);
}

void take(nb::handle options, const char* name, Size& target) {
  const auto [width, height] = field<std::array<int, 2>>(options, name);
  target = {.width = width, .height = height};
}

template <class T>
  requires std::same_as<T, Vec3> || std::same_as<T, Look>
void take(nb::handle options, const char* name, T& target) {
  const auto [a, b, c] = field<Triple>(options, name);
  target = {a, b, c};
}

template <class T>
void take(nb::handle options, const char* name, std::optional<T>& target) {
  if (!options[name].is_none()) take(options, name, target.emplace());
}

DepthRange range_in(nb::handle options) {
  return {.near_m = field<float>(options, "near_m"),
          .far_m = field<float>(options, "far_m"),
          .metres_per_unit = field<float>(options, "metres_per_unit"),
          .invert = field<bool>(options, "invert_depth")};
}

PhotoOptions photo_options(nb::handle given) {
  PhotoOptions options{.depth_range = range_in(given)};
  if (!given["depth_kind"].is_none()) take(given, "depth_kind", options.depth_kind);
  take(given, "depth_step", options.depth_step);
  take(given, "fov_deg", options.fov_deg);
  return options;
}

Effects effects_in(nb::handle given) {
  Effects effects;
  take(given, "defocus", effects.defocus);
  take(given, "sharp_at_m", effects.sharp_at_m);
  take(given, "motion_blur", effects.motion_blur);
  take(given, "fog", effects.fog);
  take(given, "vignette", effects.vignette);
  take(given, "distortion", effects.distortion);
  take(given, "fringes", effects.fringes);
  take(given, "exposure_stops", effects.exposure_stops);
  take(given, "contrast", effects.contrast);
  take(given, "saturation", effects.saturation);
  take(given, "warmth", effects.warmth);
  take(given, "supersample", effects.supersample);
  const auto [r, g, b] = field<std::array<std::uint8_t, 3>>(given, "fog_colour");
  effects.fog_colour = {.r = r, .g = g, .b = b, .a = 255};
  return effects;
}

/// Those that both kinds of scene have.
template <class Options>
Options drawing_options(nb::handle given) {
  Options options;
  take(given, "size", options.size);
  take(given, "focus_m", options.focus_m);
  take(given, "zoom", options.zoom);
  take(given, "method", options.method);
  take(given, "fill", options.fill);
  take(given, "backend", options.backend);
  return options;
}

VideoOptions video_options(nb::handle given) {
  VideoOptions options;
  take(given, "fps", options.fps);
  take(given, "codec", options.codec);
  take(given, "crf", options.crf);
  take(given, "encoder_preset", options.encoder_preset);
  if (!given["audio"].is_none()) options.sound = {.file = field<Path>(given, "audio")};
  return options;
}

/// Python's threads may share an object, and the GIL is not held while one works on it.
template <class T>
struct Guarded {
  explicit Guarded(T made) : object(std::move(made)) {}

  template <class Work>
  auto use(const Work& work) {
    const std::scoped_lock lock(mutex);
    return work(object);
  }

  T object;
  std::mutex mutex;
};

/// The members have the command line's names, with _ for its -.
void bind_enums(nb::module_& module) {
  nb::enum_<Motion> motions(module, "Motion");
  for (auto [name, motion] : motion_names()) {
    std::ranges::replace(name, '-', '_');
    motions.value(name.c_str(), motion);
  }
  nb::enum_<Method>(module, "Method")
      .value("layers", Method::layers)
      .value("splat", Method::splat)
      .value("shift", Method::shift)
      .value("search", Method::search);
  nb::enum_<Fill>(module, "Fill")
      .value("patches", Fill::patches)
      .value("smooth", Fill::smooth)
      .value("lama", Fill::learned)
      .value("holes", Fill::holes);
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::automatic)
      .value("cpu", Backend::cpu)
      .value("gpu", Backend::gpu);
  nb::enum_<DepthKind>(module, "DepthKind")
      .value("disparity", DepthKind::disparity)
      .value("distance", DepthKind::distance)
      .value("relative_distance", DepthKind::relative_distance);
  nb::enum_<CodecId> codecs(module, "Codec");
  for (const CodecId id :
       {CodecId::h264, CodecId::h265, CodecId::av1, CodecId::vp9, CodecId::prores, CodecId::prores_4444}) {
    std::string name(video_codec(id).word);
    std::ranges::replace(name, '-', '_');
    codecs.value(name.c_str(), id);
  }
}

void bind_photos(nb::module_& module) {
  nb::class_<Photo>(module, "Photo")
      .def_prop_ro("size",
                   [](const Photo& photo) { return std::tuple(photo.size().width, photo.size().height); })
      .def_prop_ro("fov_deg", &Photo::fov_deg)
      .def_prop_ro("inverse_depth", [](const Photo& photo) {
        const ImageView<const float> depth = photo.inverse_depth();
        return nb::ndarray<nb::numpy, const float>(depth.row(0), {static_cast<std::size_t>(depth.height()),
                                                                  static_cast<std::size_t>(depth.width())});
      });
  module.def("load", [](const Path& file, nb::handle given, nb::handle listener) {
    LoadOptions options{.depth_range = range_in(given)};
    take(given, "depth", options.depth);
    take(given, "depth_model", options.depth_model);
    take(given, "depth_kind", options.depth_kind);
    take(given, "fov_deg", options.fov_deg);
    return call_watched(listener, [&](const Monitor& monitor) { return load(file, options, monitor); });
  });
  module.def("load_with_depth", [](const Path& file, const DepthIn& depth, nb::handle given) {
    return call_briefly([&, map = view_of<const float>(depth), options = photo_options(given)] {
      return load(file, map, options);
    });
  });
  module.def("make_photo", [](const PixelsIn& colour, const DepthIn& depth, nb::handle given) {
    return call_briefly([picture = view_of<const Rgba8>(colour), map = view_of<const float>(depth),
                         options = photo_options(given)] { return load(picture, map, options); });
  });
  module.def("estimate_photo", [](const PixelsIn& colour, nb::handle given, nb::handle listener) {
    const auto picture = view_of<const Rgba8>(colour);
    const PhotoOptions options = photo_options(given);
    std::optional<std::string> model;
    take(given, "depth_model", model);
    return call_watched(listener, [&](const Monitor& monitor) -> Result<Photo> {
      ORIEL_TRY(const Image<float> depth, estimate_depth(picture, model, monitor));
      return load(picture, depth, options);
    });
  });
  module.def("save", [](const PixelsIn& picture, const Path& file) {
    call_briefly([&, view = view_of<const Rgba8>(picture)] { return save(view, file); });
  });
}

void bind_scenes(nb::module_& module) {
  using Shared = Guarded<Scene>;
  nb::class_<Shared>(module, "Scene")
      .def("__init__",
           [](Shared* self, const Photo& photo, nb::handle given, nb::handle listener) {
             auto options = drawing_options<SceneOptions>(given);
             take(given, "motion", options.motion);
             take(given, "intensity", options.intensity);
             take(given, "duration_s", options.duration_s);
             take(given, "eye_m", options.eye_m);
             take(given, "look_deg", options.look);
             options.effects = effects_in(nb::object(given["effects"]));
             new (self) Shared(call_watched(
                 listener, [&](const Monitor& monitor) { return prepare(photo, options, monitor); }));
           })
      .def_prop_ro(
          "size",
          [](const Shared& self) { return std::tuple(self.object.size().width, self.object.size().height); })
      .def_prop_ro("duration_s", [](const Shared& self) { return self.object.duration_s(); })
      .def(
          "render",
          [](Shared& self, double time_s, const PixelsOut& out, double fps) {
            call_briefly([&, frame = view_of<Rgba8>(out)] {
              return self.use([&](Scene& scene) { return scene.render(time_s, frame, fps); });
            });
          },
          nb::arg(), nb::arg().noconvert(), nb::arg())
      .def("encode", [](Shared& self, const Path& file, nb::handle given, nb::handle listener) {
        call_watched(listener, [&, options = video_options(given)](const Monitor& monitor) {
          return self.use([&](Scene& scene) { return encode(scene, file, options, monitor); });
        });
      });

  using SharedWindow = Guarded<WindowScene>;
  nb::class_<SharedWindow>(module, "WindowScene")
      .def("__init__",
           [](SharedWindow* self, const Photo& photo, nb::handle given, nb::handle listener) {
             auto options = drawing_options<WindowSceneOptions>(given);
             take(given, "screen_width_m", options.screen_width_m);
             take(given, "viewing_distance_m", options.viewing_distance_m);
             take(given, "strength", options.strength);
             new (self) SharedWindow(call_watched(
                 listener, [&](const Monitor& monitor) { return prepare_window(photo, options, monitor); }));
           })
      .def(
          "render",
          [](SharedWindow& self, float x, float y, float z, const PixelsOut& out) {
            call_briefly([&, frame = view_of<Rgba8>(out)] {
              return self.use([&](WindowScene& scene) { return scene.render({x, y, z}, frame); });
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().noconvert());
}

void bind_writer(nb::module_& module) {
  using Shared = Guarded<std::optional<VideoWriter>>;
  const auto with_writer = [](Shared& self, const auto& work) {
    call_briefly([&] {
      return self.use([&](std::optional<VideoWriter>& writer) -> Result<> {
        return writer ? work(*writer) : fail(Errc::bad_option, "the writer is closed");
      });
    });
  };
  nb::class_<Shared>(module, "VideoWriter")
      .def("__init__",
           [](Shared* self, const Path& file, nb::handle given) {
             VideoOptions options = video_options(given);
             take(given, "size", options.size);
             value_of(check_frame_size(options.size));
             new (self) Shared(call_briefly([&] { return VideoWriter::open(file, options); }));
           })
      .def("write",
           [=](Shared& self, const PixelsIn& pixels) {
             with_writer(self, [frame = view_of<const Rgba8>(pixels)](VideoWriter& writer) {
               return writer.write(frame);
             });
           })
      .def("finish",
           [=](Shared& self) { with_writer(self, [](VideoWriter& writer) { return writer.finish(); }); })
      .def(
          "discard",
          [](Shared& self) { self.use([](std::optional<VideoWriter>& writer) { writer.reset(); }); },
          nb::call_guard<nb::gil_scoped_release>());
}

void bind_tracker(nb::module_& module) {
  using Shared = Guarded<EyeTracker>;
  nb::class_<Shared>(module, "EyeTracker")
      .def("__init__",
           [](Shared* self, nb::handle given) {
             EyeTrackerOptions options;
             if (!given["profile"].is_none()) take(given, "profile", options.profile);
             take(given, "camera_fov_deg", options.camera_fov_deg);
             take(given, "camera_offset_m", options.camera_offset_m);
             take(given, "ipd_mm", options.ipd_mm);
             new (self) Shared(call_briefly([&] { return EyeTracker::open(options); }));
           })
      .def("track", [](Shared& self, const PixelsIn& pixels, double time_s) {
        const std::optional<Eyes> seen = call_briefly([&, picture = view_of<const Rgba8>(pixels)] {
          return self.use([&](EyeTracker& tracker) { return tracker.track(picture, time_s); });
        });
        const auto triple = [](Vec3 place) { return std::tuple(place.x, place.y, place.z); };
        return seen.transform([&](const Eyes& eyes) {
          return std::tuple(triple(eyes.left_m), triple(eyes.right_m), eyes.left_open, eyes.right_open);
        });
      });
}

}  // namespace
}  // namespace oriel::python

// NOLINTNEXTLINE(readability-identifier-naming, performance-unnecessary-value-param): nanobind's macro.
NB_MODULE(_core, module) {
  using namespace oriel::python;
  module.attr("version") = ORIEL_VERSION;
  bind_enums(module);
  bind_photos(module);
  bind_scenes(module);
  bind_writer(module);
  bind_tracker(module);
  bind_jobs(module);
}

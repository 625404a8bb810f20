// oriel._core. The package round it gives names, defaults and arrays of the right layout; nothing here
// trusts it to.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "calls.hpp"
#include "core/arguments.hpp"
#include "job/viewpoints.hpp"
#include "oriel/oriel.hpp"

namespace oriel::python {
namespace {

using PixelsIn = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using PixelsOut = nb::ndarray<std::uint8_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using DeepIn = nb::ndarray<const std::uint16_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using DeepOut = nb::ndarray<std::uint16_t, nb::shape<-1, -1, 4>, nb::device::cpu>;
using FormatParts = std::tuple<int, int, bool>;
using DepthIn = nb::ndarray<const float, nb::ndim<2>, nb::device::cpu>;
using KeyLists = std::map<std::string, std::vector<std::tuple<double, float>>>;
using DepthOut = nb::ndarray<float, nb::ndim<2>, nb::device::cpu>;

/// Rows may have gaps between them, but nothing else may.
template <class Pixel, class Array>
ImageView<Pixel> view_of(const Array& array) {
  const std::int64_t per_pixel = array.ndim() == 3 ? 4 : 1;
  const auto side = [&](int axis) {
    return static_cast<int>(std::min<std::size_t>(array.shape(axis), 1 << 30));
  };
  const Size size{.width = side(1), .height = side(0)};
  const std::int64_t stride = size.height > 1 ? array.stride(0) : per_pixel * size.width;
  if (reinterpret_cast<std::uintptr_t>(array.data()) % alignof(Pixel) != 0 || stride % per_pixel != 0 ||
      (size.width > 1 && array.stride(1) != per_pixel) || (array.ndim() == 3 && array.stride(2) != 1))
    raise_error(
        {Errc::bad_option, "the array's rows must each be one aligned block; use numpy.ascontiguousarray"});
  const ImageView<Pixel> view(reinterpret_cast<Pixel*>(array.data()), size, stride / per_pixel);
  value_of(check_pixels("array", view));
  return view;
}

ImageView<float> depth_view(const std::optional<DepthOut>& depth) {
  return depth ? view_of<float>(*depth) : ImageView<float>();
}

PhotoOptions photo_options(const LoadOptions& load, float depth_step) {
  return {.depth_kind = load.depth_kind.value_or(DepthKind::disparity),
          .depth_range = load.depth_range,
          .depth_step = depth_step,
          .fov_deg = load.fov_deg,
          .matte = load.matte,
          .repairs = load.repairs};
}

/// For a picture or a map in an array, which takes only the options that say what a map means.
PhotoOptions photo_options(const Words& words, float depth_step) {
  const Job job = job_of(words, command::load);
  const PhotoOptions options = photo_options(job.load, depth_step);
  const Job used{.load = {.depth_model = job.load.depth_model,
                          .depth_kind = job.load.depth_kind,
                          .depth_range = options.depth_range,
                          .fov_deg = options.fov_deg,
                          .matte = options.matte,
                          .repairs = options.repairs}};
  for (const auto& option : given_options(job, command::load))
    if (!std::ranges::contains(given_options(used, command::load), option))
      raise_error(
          {Errc::bad_option, "--" + option.first + " is for a file with its own depth, not for an array"});
  return options;
}

PixelFormat format_of(const FormatParts& parts) {
  const auto [space, bits, alpha] = parts;
  return {static_cast<ColourSpace>(space), bits, alpha};
}

std::tuple<int, int> pair_of(Size size) { return {size.width, size.height}; }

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

void bind_sources(nb::module_& module) {
  nb::class_<Source>(module, "Source")
      .def_prop_ro("kind", &Source::kind)
      .def_prop_ro("size", [](const Source& source) { return pair_of(source.size()); })
      .def_prop_ro("fov_deg", &Source::fov_deg)
      .def_prop_ro("inverse_depth", [](const Source& source) {
        const ImageView<const float> depth = source.inverse_depth();
        return nb::ndarray<nb::numpy, const float>(depth.row(0), {static_cast<std::size_t>(depth.height()),
                                                                  static_cast<std::size_t>(depth.width())});
      });

  module.def("load", [](const Path& file, const Words& words, nb::handle listener) {
    const LoadOptions options = job_of(words, command::load).load;
    return call_watched(listener, [&](const Monitor& monitor) { return load(file, options, monitor); });
  });
  module.def("load_with_depth", [](const Path& file, const DepthIn& depth, float step, const Words& words) {
    return call_briefly([&, map = view_of<const float>(depth), options = photo_options(words, step)] {
      return load(file, map, options);
    });
  });
  module.def("make_photo", [](const PixelsIn& colour, const DepthIn& depth, float step, const Words& words) {
    return call_briefly([picture = view_of<const Rgba8>(colour), map = view_of<const float>(depth),
                         options = photo_options(words, step)] { return load(picture, map, options); });
  });
  module.def("estimate_photo", [](const PixelsIn& colour, const Words& words, nb::handle listener) {
    const auto picture = view_of<const Rgba8>(colour);
    const PhotoOptions options = photo_options(words, 0);
    const std::optional<std::string> model = job_of(words, command::load).load.depth_model;
    return call_watched(listener, [&](const Monitor& monitor) -> Result<Photo> {
      ORIEL_TRY(const Image<float> depth, estimate_depth(picture, model, monitor));
      return load(picture, depth, options);
    });
  });
  module.def("save", [](const PixelsIn& picture, const Path& file) {
    call_briefly([&, view = view_of<const Rgba8>(picture)] { return save(view, file); });
  });
  module.def("save_deep", [](const DeepIn& picture, const Path& file, const FormatParts& format) {
    call_briefly([&, view = view_of<const Rgba16>(picture)] { return save(view, file, format_of(format)); });
  });
}

template <class Pixel, class Array>
void render_scene(Guarded<Scene>& self, double time_s, const Array& out, const std::optional<DepthOut>& depth,
                  double fps) {
  call_briefly([&, frame = view_of<Pixel>(out), map = depth_view(depth)] {
    return self.use([&](Scene& scene) { return scene.render(time_s, frame, map, fps); });
  });
}

void bind_scenes(nb::module_& module) {
  using Shared = Guarded<Scene>;
  nb::class_<Shared>(module, "Scene")
      .def("__init__",
           [](Shared* self, const Source& source, const Words& words, const KeyLists& keys,
              nb::handle listener) {
             Job job = job_of(words, command::prepare);
             for (const auto& [channel, list] : keys)
               for (const auto& [time_s, value] : list) job.scene.keys[channel].push_back({time_s, value});
             new (self) Shared(call_watched(listener, [&](const Monitor& monitor) -> Result<Scene> {
               ORIEL_TRY(const Job whole, with_path_read(job));
               return prepare(source, whole.scene, monitor);
             }));
           })
      .def_prop_ro("size", [](const Shared& self) { return pair_of(self.object.size()); })
      .def_prop_ro("duration_s", [](const Shared& self) { return self.object.duration_s(); })
      .def_prop_ro("pixel_format",
                   [](const Shared& self) {
                     const PixelFormat format = self.object.pixel_format();
                     return FormatParts(std::to_underlying(format.space), format.bits, format.alpha);
                   })
      .def("render", render_scene<Rgba8, PixelsOut>, nb::arg(), nb::arg().noconvert(),
           nb::arg().noconvert().none(), nb::arg())
      .def("render", render_scene<Rgba16, DeepOut>, nb::arg(), nb::arg().noconvert(),
           nb::arg().noconvert().none(), nb::arg())
      .def(
          "render_matte",
          [](Shared& self, double time_s, const DepthOut& out, double fps) {
            call_briefly([&, matte = view_of<float>(out)] {
              return self.use([&](Scene& scene) { return scene.render_matte(time_s, matte, fps); });
            });
          },
          nb::arg(), nb::arg().noconvert(), nb::arg())
      .def("encode", [](Shared& self, const Path& file, const Words& words, nb::handle listener) {
        call_watched(listener, [&, options = job_of(words, command::encode).video](const Monitor& monitor) {
          return self.use([&](Scene& scene) { return encode(scene, file, options, monitor); });
        });
      });

  using SharedWindow = Guarded<WindowScene>;
  nb::class_<SharedWindow>(module, "WindowScene")
      .def("__init__",
           [](SharedWindow* self, const Source& source, float screen_width_m, const Words& words,
              nb::handle listener) {
             WindowSceneOptions options{.screen_width_m = screen_width_m,
                                        .scene = job_of(words, command::prepare_window).scene};
             const SceneOptions& scene = options.scene;
             options.size = scene.size.value_or(options.size);
             options.viewing_distance_m =
                 scene.window.viewing_distance_m.value_or(options.viewing_distance_m);
             options.method = scene.method;
             options.fill = scene.fill;
             options.backend = scene.backend;
             new (self) SharedWindow(call_watched(
                 listener, [&](const Monitor& monitor) { return prepare_window(source, options, monitor); }));
           })
      .def_prop_ro("size", [](const SharedWindow& self) { return pair_of(self.object.size()); })
      .def(
          "render",
          [](SharedWindow& self, std::array<float, 3> eye_m, double time_s, const PixelsOut& out,
             const std::optional<DepthOut>& depth) {
            call_briefly([&, frame = view_of<Rgba8>(out), map = depth_view(depth)] {
              return self.use([&](WindowScene& scene) {
                return scene.render({eye_m[0], eye_m[1], eye_m[2]}, frame, time_s, map);
              });
            });
          },
          nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg().noconvert().none());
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
           [](Shared* self, const Path& file, std::array<int, 2> size, const FormatParts& format,
              const Words& words) {
             VideoOptions options = job_of(words, command::encode).video;
             options.size = {size[0], size[1]};
             options.pixels = format_of(format);
             value_of(check_frame_size(options.size));
             new (self) Shared(call_briefly([&] { return VideoWriter::open(file, options); }));
           })
      .def("write",
           [=](Shared& self, const PixelsIn& pixels) {
             with_writer(self, [frame = view_of<const Rgba8>(pixels)](VideoWriter& writer) {
               return writer.write(frame);
             });
           })
      .def("write_deep",
           [=](Shared& self, const DeepIn& pixels) {
             with_writer(self, [frame = view_of<const Rgba16>(pixels)](VideoWriter& writer) {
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
           [](Shared* self, const Words& words) {
             const EyeTrackerOptions options = job_of(words, command::track).tracking.tracker;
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
  bind_sources(module);
  bind_scenes(module);
  bind_writer(module);
  bind_tracker(module);
  bind_jobs(module);
  bind_projects(module);
}

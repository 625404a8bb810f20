#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "job/settings.hpp"

namespace oriel::python {
namespace {

// A project crosses as plain values. Repairs and overlays go to Python as their fields, and come back as the
// words that its other calls spell them with.
using PlainKeys = std::map<std::string, std::vector<std::pair<double, float>>>;
template <class Parts>
using PlainShot = std::tuple<Path, Settings, PlainKeys, Parts, std::string, int>;
template <class Parts>
using PlainProject = std::tuple<std::vector<PlainShot<Parts>>, Settings, Parts, std::string, Path>;

using PlainRepair = std::pair<Settings, std::vector<Settings>>;
using PlainParts = std::pair<std::vector<PlainRepair>, std::vector<Settings>>;

PlainParts plain_of(const std::vector<Repair>& repairs, const std::vector<Overlay>& overlays) {
  PlainParts parts;
  for (const Repair& repair : repairs) {
    std::vector<Settings>& marks =
        parts.first.emplace_back(settings_of_part(repair), std::vector<Settings>()).second;
    for (const Mark& mark : repair.marks) marks.push_back(settings_of_part(mark));
  }
  for (const Overlay& overlay : overlays) parts.second.push_back(settings_of_part(overlay));
  return parts;
}

PlainProject<PlainParts> plain_of(const Project& project) {
  std::vector<PlainShot<PlainParts>> shots;
  for (const ProjectShot& shot : project.shots) {
    PlainKeys keys;
    for (const auto& [name, curve] : shot.keys)
      for (const Keyframe& key : curve) keys[name].emplace_back(key.time_s, key.value);
    shots.emplace_back(shot.input, shot.options, keys, plain_of(shot.repairs, shot.overlays), shot.comment,
                       shot.line);
  }
  return {shots, project.options, plain_of({}, project.overlays), project.comment, project.file};
}

Project project_from(const PlainProject<Words>& plain) {
  const auto& [shots, options, everywhere, comment, file] = plain;
  Project project{.options = options,
                  .overlays = job_of(everywhere, command::render).scene.overlays,
                  .comment = comment,
                  .file = file};
  for (const auto& [input, own, keys, words, remarks, line] : shots) {
    const Job parts = job_of(words, command::render);
    ProjectShot shot{.input = input,
                     .options = own,
                     .repairs = parts.load.repairs,
                     .overlays = parts.scene.overlays,
                     .comment = remarks,
                     .line = line};
    for (const auto& [name, curve] : keys)
      for (const auto& [time_s, value] : curve) shot.keys[name].push_back({.time_s = time_s, .value = value});
    project.shots.push_back(std::move(shot));
  }
  return project;
}

}  // namespace

void bind_projects(nb::module_& module) {
  module.def("load_project", [](const Path& file) { return plain_of(value_of(load_project(file))); });
  module.def("save_project", [](const PlainProject<Words>& plain, const Path& file) {
    value_of(save_project(project_from(plain), file));
  });
  module.def("render_project", [](const PlainProject<Words>& plain, const Path& output, nb::handle listener) {
    const Project project = project_from(plain);
    call_watched(listener, [&](const Monitor& monitor) { return render_project(project, output, monitor); });
  });
}

}  // namespace oriel::python

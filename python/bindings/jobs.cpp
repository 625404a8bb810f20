#include "oriel/jobs.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "core/reuse.hpp"
#include "job.hpp"
#include "pipeline/batch.hpp"
#include "pipeline/depth_choice.hpp"

namespace oriel::python {
namespace {

/// As bytes, since a word may be a file's name.
std::vector<std::string> words_of(const std::vector<nb::bytes>& options) {
  std::vector<std::string> words;
  words.reserve(options.size());
  for (const nb::bytes& word : options) words.emplace_back(word.c_str(), word.size());
  return words;
}

template <auto Command>
void run_command(const Path& input, const Path& output, const std::vector<nb::bytes>& options,
                 nb::handle listener) {
  const std::vector words = words_of(options);
  call_watched(listener, [&](const Monitor& monitor) { return Command(input, output, words, monitor); });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  module.def("render_file", run_command<render_file>);
  module.def("track_file", run_command<track_file>);

  module.def("render_option_types",
             [] { return cli::Job("render", cli::add_render_command).option_types(); });
  module.def("check_render_options", [](const std::vector<nb::bytes>& options) {
    value_of(cli::Job("render", cli::add_render_command).parse("input", "output", words_of(options)));
  });
  module.def("inputs_in", [](const Path& folder) { return value_of(inputs_in(folder)); });
  module.def("distinct_names", [](const std::vector<Path>& inputs) {
    std::vector<Path> names;
    for (const std::string& name : distinct_names(inputs))
      names.emplace_back(std::u8string(name.begin(), name.end()));
    return names;
  });
  module.def("depth_owner", depth_owner);
  nb::class_<ReuseScope>(module, "ReuseScope").def(nb::init<>());
}

}  // namespace oriel::python

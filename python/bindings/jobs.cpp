#include "oriel/jobs.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "core/reuse.hpp"
#include "core/staged_file.hpp"
#include "core/text_file.hpp"
#include "job.hpp"
#include "pipeline/batch.hpp"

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

std::pair<std::vector<Path>, std::vector<Path>> render_files(const Path& input, const Path& output,
                                                             const std::vector<nb::bytes>& options) {
  JobFiles files;
  cli::Job job("render", [&](CLI::App& command) { return cli::add_render_survey(command, files); });
  value_of(job.parse(input, output, words_of(options)));
  value_of(job.run({}));
  return {files.reads, files.writes};
}

/// The batch keeps its outputs off its inputs, and puts them in place, as the program does.
void bind_files(nb::module_& module) {
  using Paths = std::vector<Path>;
  module.def("render_files", render_files);
  module.def("existing_outputs", [](const Paths& writes) { return existing_outputs(writes); });
  nb::class_<InputFiles>(module, "InputFiles")
      .def(nb::init<>())
      .def("add", [](InputFiles& self, const Paths& reads) { self.add(reads); })
      .def("check_spared_by",
           [](const InputFiles& self, const Paths& writes) { value_of(self.check_spared_by(writes)); });
  module.def("move_into_place", [](const Path& file, const Path& destination) {
    call_briefly([&] { return move_into_place(file, destination); });
  });
  module.def("write_bytes", [](const Path& file, const nb::bytes& bytes) {
    value_of(write_text(file, {bytes.c_str(), bytes.size()}));
  });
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
  bind_files(module);
  nb::class_<ReuseScope>(module, "ReuseScope").def(nb::init<>());
}

}  // namespace oriel::python

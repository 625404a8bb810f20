#include "oriel/jobs.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "core/staged_file.hpp"
#include "core/text_file.hpp"
#include "job/batch.hpp"
#include "job/render.hpp"

namespace oriel::python {
namespace {

/// The batch keeps its outputs off its inputs, and puts them in place, as the program does.
void bind_files(nb::module_& module) {
  using Paths = std::vector<Path>;
  module.def("render_files",
             [](const Path& input, const Path& output, const Words& words, const Context& context) {
               const JobFiles files = files_of(job_of(words, command::render), input, output, context);
               return std::pair(files.reads, files.writes);
             });
  module.def("existing_outputs",
             [](const Paths& writes, const Context& context) { return existing_outputs(writes, context); });
  nb::class_<InputFiles>(module, "InputFiles")
      .def(nb::init<>())
      .def("add", [](InputFiles& self, const Paths& reads) { self.add(reads); })
      .def("check_spared_by", [](const InputFiles& self, const Paths& writes, const Context& context) {
        value_of(self.check_spared_by(writes, context));
      });
  module.def("move_into_place", [](const Path& file, const Path& destination) {
    call_briefly([&] { return move_into_place(file, destination); });
  });
  module.def("write_bytes", [](const Path& file, const nb::bytes& bytes) {
    value_of(write_text(file, {bytes.c_str(), bytes.size()}));
  });
}

}  // namespace

Job job_of(const Words& words, Commands command, Job job) {
  std::vector<std::string> texts;
  texts.reserve(words.size());
  for (const nb::bytes& each : words) texts.emplace_back(each.c_str(), each.size());
  return value_of(with_words(std::move(job), command, texts));
}

void bind_jobs(nb::module_& module) {
  nb::class_<Context>(module, "Context").def(nb::init<>());
  module.def(
      "render_file",
      [](const Path& input, const Path& output, const Words& words, nb::handle listener,
         const std::optional<Context>& context) {
        const Job job = job_of(words, command::render, {.inputs = {input}, .output = output});
        call_watched(listener, [&](const Monitor& monitor) { return run(job, monitor, context); });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "track_file", [](const Path& input, const Path& output, const Words& words, nb::handle listener) {
        const Job job = job_of(words, command::track, {.output = output, .tracking = {.input = utf8(input)}});
        call_watched(listener, [&](const Monitor& monitor) { return record_trace(job, monitor); });
      });

  module.def("render_option_types", [] {
    Job job;
    std::map<std::string, std::string> forms;
    for (const Option& option : options_of(job, command::render)) forms[option.name] = option.value.form;
    return forms;
  });
  module.def("check_render_options",
             [](const Words& words) { std::ignore = job_of(words, command::render); });
  module.def("inputs_in", [](const Path& folder) { return value_of(inputs_in(folder)); });
  module.def("distinct_names", [](const std::vector<Path>& inputs) {
    std::vector<Path> names;
    for (const std::string& name : distinct_names(inputs)) names.push_back(path_of(name));
    return names;
  });
  bind_files(module);
}

}  // namespace oriel::python

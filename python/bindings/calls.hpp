#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <functional>
#include <string_view>
#include <type_traits>

#include "job/options.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

// How Python calls the library: without the GIL, stopped by Ctrl-C, and with errors as exceptions.

namespace oriel::python {

namespace nb = nanobind;

/// Text that may hold a file's name, which need not be valid UTF-8.
[[nodiscard]] nb::str text_of(std::string_view text);

[[noreturn]] void raise_error(const Error& error);

template <class T>
T value_of(Result<T> result) {
  if (!result) raise_error(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Raises in a process that was forked after Oriel had worked. It has the pools of threads of Oriel's
/// libraries but not their threads, and would wait for them for ever.
void check_not_forked();

/// For work as short as a frame.
template <class Work>
auto call_briefly(const Work& work) {
  check_not_forked();
  return value_of([&] {
    const nb::gil_scoped_release release;
    return work();
  }());
}

/// Runs the work on a thread of its own, while this one looks for signals and calls the listener's `note`,
/// `warn` and `progress`. An exception from either cancels the work, and is raised once that has ended.
void watch(nb::handle listener, const std::function<void(const Monitor&)>& work);

template <class Work>
auto call_watched(nb::handle listener, const Work& work) {
  std::optional<std::invoke_result_t<Work, const Monitor&>> result;
  watch(listener, [&](const Monitor& monitor) { result.emplace(work(monitor)); });
  return value_of(*std::move(result));
}

/// Options as the command line spells them. They are bytes, since a word may be a file's name.
using Words = std::vector<nb::bytes>;

/// `job` with the words read into it by the table of options.
[[nodiscard]] Job job_of(const Words& words, Commands command, Job job = {});

/// Adds whole commands, and what the batch needs to know of them.
void bind_jobs(nb::module_& module);
void bind_projects(nb::module_& module);

}  // namespace oriel::python

#include "calls.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace oriel::python {
namespace {

/// What the work has said since the listener last heard.
class Mailbox {
 public:
  [[nodiscard]] Monitor monitor(const std::atomic<bool>& cancelled) {
    return {.note = [this](std::string_view line) { post("note", line); },
            .warn = [this](std::string_view line) { post("warn", line); },
            .progress =
                [this](std::string_view task, double done) {
                  const std::scoped_lock lock(mutex_);
                  progress_.emplace(task, done);
                },
            .cancelled = [&cancelled] { return cancelled.load(); }};
  }

  void deliver(nb::handle listener) {
    std::unique_lock lock(mutex_);
    const auto lines = std::exchange(lines_, {});
    const auto progress = std::exchange(progress_, {});
    lock.unlock();
    for (const auto& [method, line] : lines) listener.attr(method)(text_of(line));
    if (progress) listener.attr("progress")(text_of(progress->first), progress->second);
  }

 private:
  void post(const char* method, std::string_view line) {
    const std::scoped_lock lock(mutex_);
    lines_.emplace_back(method, line);
  }

  std::mutex mutex_;
  std::vector<std::pair<const char*, std::string>> lines_;
  std::optional<std::pair<std::string, double>> progress_;
};

}  // namespace

nb::str text_of(std::string_view text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

void raise_error(const Error& error) {
  const char* name = "Error";
  switch (error.code) {
    case Errc::bad_option:
      name = "OptionError";
      break;
    case Errc::not_found:
      name = "NotFoundError";
      break;
    case Errc::bad_file:
      name = "BadFileError";
      break;
    case Errc::too_large:
      name = "TooLargeError";
      break;
    case Errc::io_failed:
      name = "ReadWriteError";
      break;
    case Errc::unavailable:
      name = "UnavailableError";
      break;
    case Errc::cancelled:
      break;
  }
  PyErr_SetObject(nb::module_::import_("oriel.errors").attr(name).ptr(), text_of(error.message).ptr());
  throw nb::python_error();
}

void check_not_forked() {
#ifndef _WIN32
  static const pid_t first_to_work = getpid();
  if (getpid() != first_to_work)
    raise_error({Errc::unavailable,
                 "this process was forked from one that had used Oriel, whose threads do not survive a fork; "
                 "start it with multiprocessing.get_context(\"spawn\")"});
#endif
}

void watch(nb::handle listener, const std::function<void(const Monitor&)>& work) {
  check_not_forked();
  Mailbox mailbox;
  std::atomic<bool> cancelled = false;
  const Monitor monitor = mailbox.monitor(cancelled);
  std::future<void> running = std::async(std::launch::async, [&] { work(monitor); });
  const auto wait_a_moment = [&] {
    const nb::gil_scoped_release release;
    return running.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    for (bool ended = false; !ended;) {
      ended = wait_a_moment();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      mailbox.deliver(listener);
    }
  } catch (...) {
    cancelled = true;
    const nb::gil_scoped_release release;
    running.wait();
    throw;
  }
  running.get();
}

}  // namespace oriel::python

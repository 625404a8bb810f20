#include "terminal.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <mutex>
#include <string>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>

#include "core/formatted.hpp"
#endif

namespace oriel::cli {
namespace {

std::atomic<bool> stop_requested = false;

void request_stop(int signal) {
  // A second Ctrl-C is from someone who will not wait.
  if (stop_requested.exchange(true) && signal == SIGINT) std::_Exit(1);
}

void take_over_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
#ifndef _WIN32
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // As nohup asked.
  // These then surface as failed writes, which are reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

/// Prints `line`, if any, and leaves `bar` on the last row, where the next call overwrites it.
void show(const std::string& line, const std::string& bar) {
  static std::mutex mutex;
  static std::string shown;
  const std::scoped_lock lock(mutex);
  if (line.empty() && bar == shown) return;
  std::cerr << (shown.empty() ? "" : "\r\x1b[K") + line + bar << std::flush;
  shown = bar;
}

void draw_progress(std::string_view task, double done) {
  constexpr int width = 30;
  const std::string filled(static_cast<std::size_t>(std::clamp(done, 0.0, 1.0) * width), '=');
  show("", done < 1 ? formatted("{} [{:{}}] {:2}%", task, filled, width, static_cast<int>(done * 100)) : "");
}

}  // namespace

Monitor terminal_monitor() {
  take_over_signals();
  Monitor monitor{.note = [](std::string_view line) { print_line("", line); },
                  .warn = [](std::string_view line) { print_line("warning: ", line); },
                  .cancelled = [] { return stop_requested.load(); }};
  if (isatty(2) != 0) monitor.progress = draw_progress;
  return monitor;
}

bool output_is_terminal() { return isatty(1) != 0; }

void print_line(std::string_view prefix, std::string_view text) {
  // Names and libraries' messages may hold line breaks and escape codes.
  std::string line = formatted("{}{}", prefix, text);
  std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  show(line + '\n', "");
}

}  // namespace oriel::cli

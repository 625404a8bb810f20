#include "infer/hub.hpp"

#include <thread>

#include "core/formatted.hpp"
#include "core/staged_file.hpp"
#include "infer/http.hpp"
#include "infer/sha256.hpp"

namespace oriel {
namespace {

/// The hub states a large file's SHA-256 as X-Linked-Etag, on its redirect to a file server whose own ETag is
/// something else. A mirror that serves the file itself states it as the ETag.
std::string announced_sha256(const HttpReply& reply) {
  for (const char* name : {"x-linked-etag", "etag"}) {
    if (!reply.headers.contains(name)) continue;
    std::string digits = lower_case(reply.headers.at(name));
    std::erase_if(digits, [](char c) { return c == '"' || c == 'w' || c == '/'; });  // As in W/"...".
    if (digits.size() == 64 && digits.find_first_not_of("0123456789abcdef") == std::string::npos)
      return digits;
  }
  return {};
}

std::uintmax_t bytes_in(const std::optional<Path>& file) {
  std::error_code absent;
  const std::uintmax_t bytes = file ? std::filesystem::file_size(*file, absent) : 0;
  return absent ? 0 : bytes;
}

Result<> pause_for(std::chrono::milliseconds pause, const Monitor& monitor) {
  for (const auto end = std::chrono::steady_clock::now() + pause; std::chrono::steady_clock::now() < end;) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return {};
}

/// Tries until several tries in a row have brought nothing new, and waits twice as long each time.
HttpReply fetch_patiently(const HttpRequest& request, const Monitor& monitor) {
  constexpr int most_retries = 5;
  constexpr std::chrono::milliseconds first_pause(250);
  constexpr std::chrono::minutes longest_pause(5);  // The hub's rate limits count in windows this long.
  std::uintmax_t most_bytes = bytes_in(request.file);
  for (int retries = 0;; ++retries) {
    HttpReply reply = http_fetch(request, monitor);
    if (const std::uintmax_t bytes = bytes_in(request.file); bytes > most_bytes) {
      most_bytes = bytes;
      retries = 0;
    }
    if (!reply.may_pass || retries == most_retries || reply.retry_after > longest_pause) return reply;
    const auto pause = std::max<std::chrono::milliseconds>(reply.retry_after, first_pause * (1 << retries));
    monitor.note(formatted("{}; trying again in {:g} s", reply.outcome.error().message,
                           std::chrono::duration<double>(pause).count()));
    if (const Result<> waited = pause_for(pause, monitor); !waited) return {.outcome = waited};
  }
}

}  // namespace

Result<> download_verified(const std::string& url, const std::string& token, const Path& destination,
                           const Monitor& monitor) {
  ORIEL_TRY(StagedFile file, StagedFile::create(destination));
  // Some mirrors state the hash only in answer to HEAD, and some file servers refuse HEAD after the hub has
  // answered.
  const HttpReply asked = fetch_patiently({.url = url, .token = token}, monitor);
  const std::string announced = announced_sha256(asked);
  if (announced.empty()) {
    ORIEL_CHECK(asked.outcome);
    return fail(Errc::unavailable, "the hub announced no SHA-256 to check it against");
  }

  // Only one process can take the earlier bytes, since it takes them by renaming.
  const Path earlier = Path(destination) += ".incomplete";
  std::error_code error;
  std::filesystem::rename(earlier, file.path(), error);
  for (bool resumed = !error;; resumed = false) {
    const Result<> fetched =
        fetch_patiently({.url = url, .token = token, .file = file.path()}, monitor).outcome;
    if (!fetched && bytes_in(file.path()) > 0) std::filesystem::rename(file.path(), earlier, error);
    ORIEL_CHECK(fetched);
    ORIEL_TRY(const std::string actual, sha256_of_file(file.path()));
    if (actual == announced) return file.commit();
    if (!resumed) return fail(Errc::unavailable, "it arrived with the wrong SHA-256");
    std::filesystem::resize_file(file.path(), 0, error);  // The earlier bytes may be of an older version.
  }
}

}  // namespace oriel

#include "infer/hub.hpp"

#include <curl/curl.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>

#include "core/limits.hpp"
#include "infer/sha256.hpp"

namespace oriel {
namespace {

struct Transfer {
  std::ofstream file;
  const Monitor* monitor;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* transfer) {
  return static_cast<Transfer*>(transfer)->file.write(bytes, static_cast<std::streamsize>(count)) ? count : 0;
}

int report(void* transfer, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  const Monitor& monitor = *static_cast<Transfer*>(transfer)->monitor;
  if (total > 0 && done > 0)
    monitor.progress("Downloading", static_cast<double>(done) / static_cast<double>(total));
  return monitor.cancelled() ? 1 : 0;
}

/// The hub states a large file's SHA-256 as X-Linked-Etag, on its redirect to a file server whose own ETag is
/// something else. A mirror that serves the file itself states it as the ETag.
std::string announced_sha256(CURL* curl) {
  long redirects = 0;
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_COUNT, &redirects);
  for (const char* name : {"X-Linked-Etag", "ETag"})
    for (int request = 0; request <= redirects; ++request) {
      curl_header* header = nullptr;
      if (curl_easy_header(curl, name, 0, CURLH_HEADER, request, &header) != CURLHE_OK) continue;
      std::string digits = lower_case(header->value);
      std::erase_if(digits, [](char c) { return c == '"' || c == 'w' || c == '/'; });  // As in W/"...".
      if (digits.size() == 64) return digits;
    }
  return {};
}

void configure(CURL* curl, const std::string& url, Transfer& transfer) {
  constexpr long patience_s = 30;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "oriel");
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience_s);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience_s);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, curl_off_t{limits::model_file_bytes});
  if (const char* certificates = std::getenv("SSL_CERT_FILE"))
    curl_easy_setopt(curl, CURLOPT_CAINFO, certificates);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

Result<> outcome(CURL* curl, CURLcode code) {
  if (code == CURLE_OK) return {};
  if (code == CURLE_ABORTED_BY_CALLBACK) return fail(Errc::cancelled, "cancelled");
  if (code != CURLE_HTTP_RETURNED_ERROR) return fail(Errc::unavailable, "{}", curl_easy_strerror(code));
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return fail(Errc::unavailable, "the hub answered {}", status);
}

}  // namespace

Result<> download_verified(const std::string& url, StagedFile file, const Monitor& monitor) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw std::bad_alloc();
  Transfer transfer{.file = std::ofstream(file.path(), std::ios::binary), .monitor = &monitor};
  configure(curl.get(), url, transfer);

  // Some mirrors state the hash only in answer to HEAD, and some file servers refuse HEAD after the hub has
  // answered.
  curl_easy_setopt(curl.get(), CURLOPT_NOBODY, 1L);
  const CURLcode asked = curl_easy_perform(curl.get());
  const std::string announced = announced_sha256(curl.get());
  if (announced.empty()) {
    ORIEL_CHECK(outcome(curl.get(), asked));
    return fail(Errc::unavailable, "the hub announced no SHA-256 to check it against");
  }

  curl_easy_setopt(curl.get(), CURLOPT_HTTPGET, 1L);
  const CURLcode fetched = curl_easy_perform(curl.get());
  transfer.file.close();
  if (!transfer.file) return fail(Errc::io_failed, "{}", std::generic_category().message(errno));
  ORIEL_CHECK(outcome(curl.get(), fetched));
  ORIEL_TRY(const std::string actual, sha256_of_file(file.path()));
  if (actual != announced) return fail(Errc::unavailable, "it arrived with the wrong SHA-256");
  return file.commit();
}

}  // namespace oriel

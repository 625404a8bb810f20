#include "infer/http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>

#include "core/formatted.hpp"
#include "core/limits.hpp"

namespace oriel {
namespace {

constexpr long partial_content = 206;
constexpr long range_past_the_end = 416;

struct Transfer {
  CURL* curl;
  const Monitor* monitor;
  Path path;
  std::ofstream file;
  curl_off_t held = 0;  ///< The bytes that the file had before.
};

long status_of(CURL* curl) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

bool brings_the_file(CURL* curl) { return status_of(curl) / 100 == 2; }

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* data) {
  Transfer& transfer = *static_cast<Transfer*>(data);
  if (!brings_the_file(transfer.curl)) return count;
  if (transfer.held > 0 &&
      status_of(transfer.curl) != partial_content) {  // The server cannot send just the rest.
    transfer.file.close();
    transfer.file.open(transfer.path, std::ios::binary | std::ios::trunc);
    transfer.held = 0;
  }
  return transfer.file.write(bytes, static_cast<std::streamsize>(count)) ? count : 0;
}

int report(void* data, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  const Transfer& transfer = *static_cast<Transfer*>(data);
  if (total > 0 && done > 0 && brings_the_file(transfer.curl))
    transfer.monitor->progress("Downloading", static_cast<double>(transfer.held + done) /
                                                  static_cast<double>(transfer.held + total));
  return transfer.monitor->cancelled() ? 1 : 0;
}

void configure(const HttpRequest& request, Transfer& transfer) {
  constexpr long patience_s = 30;
  CURL* curl = transfer.curl;
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "oriel");
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, request.url.starts_with("https:") ? "https" : "http,https");
  curl_easy_setopt(curl, CURLOPT_NOBODY, request.file ? 0L : 1L);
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

/// Those that the hub's own client tries again, and a connection that broke. One that cannot be made at all
/// is left out, so that a machine with no network says so at once.
bool may_pass(CURLcode code, long status) {
  if (code == CURLE_HTTP_RETURNED_ERROR)
    return std::ranges::contains(std::array{408, 429, 500, 502, 503, 504}, status);
  if (code == CURLE_OPERATION_TIMEDOUT) return status != 0;
  return std::ranges::contains(std::array{CURLE_PARTIAL_FILE, CURLE_RECV_ERROR, CURLE_SEND_ERROR,
                                          CURLE_GOT_NOTHING, CURLE_HTTP2, CURLE_HTTP2_STREAM},
                               code);
}

Result<> outcome_of(CURLcode code, long status) {
  if (code == CURLE_OK) return {};
  if (code == CURLE_ABORTED_BY_CALLBACK) return fail(Errc::cancelled, "cancelled");
  if (code != CURLE_HTTP_RETURNED_ERROR) return fail(Errc::unavailable, "{}", curl_easy_strerror(code));
  return fail(Errc::unavailable, "the hub answered {}{}", status,
              status == 401 || status == 403 ? "; a private or gated model needs a valid HF_TOKEN" : "");
}

CURLcode perform(Transfer& transfer) {
  if (transfer.path.empty()) return curl_easy_perform(transfer.curl);
  transfer.file.open(transfer.path, std::ios::binary | std::ios::app);
  transfer.held = transfer.file.seekp(0, std::ios::end).tellp();
  if (!transfer.file) return CURLE_WRITE_ERROR;
  if (transfer.held > 0)
    curl_easy_setopt(transfer.curl, CURLOPT_RANGE, formatted("{}-", transfer.held).c_str());
  const CURLcode code = curl_easy_perform(transfer.curl);
  transfer.file.close();
  if (!transfer.file) return CURLE_WRITE_ERROR;
  return status_of(transfer.curl) == range_past_the_end ? CURLE_OK : code;
}

}  // namespace

HttpReply http_fetch(const HttpRequest& request, const Monitor& monitor) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) throw std::bad_alloc();
  CURL* curl = handle.get();
  Transfer transfer{.curl = curl, .monitor = &monitor, .path = request.file.value_or(Path())};
  configure(request, transfer);
  if (!request.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }

  // Redirects are followed here, since curl would send the token along those that stay on one host.
  constexpr int most_redirects = 10;
  HttpReply reply;
  std::string url = request.url;
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    const CURLcode code = perform(transfer);
    if (code == CURLE_WRITE_ERROR)
      return {.outcome = fail(Errc::io_failed, "{}", std::generic_category().message(errno))};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;)
      reply.headers.try_emplace(lower_case(header->name), header->value);

    char* next = nullptr;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &next);
    if (code != CURLE_OK || next == nullptr) {
      curl_off_t wait_s = 0;
      curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait_s);
      reply.retry_after = std::chrono::seconds(wait_s);
      reply.outcome = outcome_of(code, status_of(curl));
      reply.may_pass = may_pass(code, status_of(curl));
      return reply;
    }
    url = next;
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, static_cast<const char*>(nullptr));
  }
  return {.outcome = outcome_of(CURLE_TOO_MANY_REDIRECTS, 0)};
}

}  // namespace oriel

#include "io/web/preview.hpp"

#include <httplib.h>

#include <chrono>
#include <future>

#include "core/formatted.hpp"

namespace oriel {
namespace {

/// Another site can point a name of its own at this machine, and its scripts could then read the page. Any
/// port is taken, since a tunnel may change it.
bool names_this_machine(const std::string& host_header) {
  const std::size_t port = host_header.ends_with(']') ? std::string::npos : host_header.rfind(':');
  const std::string name = lower_case(host_header.substr(0, port));
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

/// Another site may link to the first page, but may not ask for anything itself.
bool comes_from_elsewhere(const httplib::Request& request) {
  if (request.has_header("Origin") &&
      request.get_header_value("Origin") != "http://" + request.get_header_value("Host"))
    return true;
  const bool opens_page = request.path == "/" && request.get_header_value("Sec-Fetch-Mode") == "navigate";
  return request.get_header_value("Sec-Fetch-Site").ends_with("-site") && !opens_page;
}

/// The connections of a server that has just ended keep its port for a minute, unless both set this.
/// httplib's own choice would share a port that is in use, as this option does on Windows.
void allow_restart([[maybe_unused]] socket_t listener) {
#ifndef _WIN32
  const int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
#endif
}

}  // namespace

Result<> serve(const Site& site, const Monitor& monitor) {
  const std::string host = "127.0.0.1";
  const int port = site.port;
  httplib::Server server;
  server.set_socket_options(allow_restart);
  if (site.is_isolated)
    server.set_default_headers({{"Cross-Origin-Opener-Policy", "same-origin"},
                                {"Cross-Origin-Embedder-Policy", "require-corp"},
                                {"Cross-Origin-Resource-Policy", "same-origin"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"X-Frame-Options", "DENY"},
                                {"Cache-Control", "no-cache"}});
  server.Get(".*", [&](const httplib::Request& request, httplib::Response& response) {
    if (!names_this_machine(request.get_header_value("Host")) || comes_from_elsewhere(request)) {
      response.status = httplib::StatusCode::Forbidden_403;
      return;
    }
    const std::optional<Reply> reply = site.find(request.path);
    if (!reply)
      response.status = httplib::StatusCode::NotFound_404;
    else if (reply->file.empty())
      response.set_content(reply->text, reply->type);
    else if (reply->type.empty())
      response.set_file_content(utf8(reply->file));
    else
      response.set_file_content(utf8(reply->file), reply->type);
    if (reply && reply->is_failure) response.status = httplib::StatusCode::BadGateway_502;
  });
  const int bound = port == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, port) ? port : -1;
  if (bound < 0)
    return fail(Errc::unavailable, "port {} cannot be opened; stop what is using it, or give another --port",
                port);

  std::future<bool> listening = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  server.wait_until_ready();
  monitor.note(formatted("serving http://{}:{}/ until Ctrl-C", host, bound));
  if (site.on_ready) site.on_ready(formatted("http://{}:{}/", host, bound));
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
    if (monitor.cancelled()) server.stop();
  return {};
}

Result<> serve_page(const Path& page, const std::map<Path, Path>& companions, int port,
                    const Monitor& monitor) {
  const auto find = [&](const std::string& path) -> std::optional<Reply> {
    if (path == "/") return Reply{.file = page, .type = "text/html"};
    const auto found = companions.find(Path(path).relative_path());
    return found == companions.end() ? std::nullopt : std::optional(Reply{.file = found->second});
  };
  return serve({.find = find, .port = port}, monitor);
}

}  // namespace oriel

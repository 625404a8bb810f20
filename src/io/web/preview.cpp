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

/// The connections of a server that has just ended keep its port for a minute, unless both set this.
/// httplib's own choice would share a port that is in use, as this option does on Windows.
void allow_restart([[maybe_unused]] socket_t listener) {
#ifndef _WIN32
  const int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
#endif
}

}  // namespace

Result<> serve_page(const Path& page, const std::map<Path, Path>& companions, int port,
                    const Monitor& monitor) {
  const std::string host = "127.0.0.1";
  httplib::Server server;
  server.set_socket_options(allow_restart);
  server.Get(".*", [&](const httplib::Request& request, httplib::Response& response) {
    if (!names_this_machine(request.get_header_value("Host")))
      response.status = httplib::StatusCode::Forbidden_403;
    else if (request.path == "/")
      response.set_file_content(utf8(page), "text/html");
    else if (const auto found = companions.find(Path(request.path).relative_path());
             found != companions.end())
      response.set_file_content(utf8(found->second));
    else
      response.status = httplib::StatusCode::NotFound_404;
  });
  const int bound = port == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, port) ? port : -1;
  if (bound < 0)
    return fail(Errc::unavailable, "port {} cannot be opened; give another --port, or none", port);

  std::future<bool> listening = std::async(std::launch::async, [&] { return server.listen_after_bind(); });
  server.wait_until_ready();
  monitor.note(formatted("serving http://{}:{}/ until Ctrl-C", host, bound));
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
    if (monitor.cancelled()) server.stop();
  return {};
}

}  // namespace oriel

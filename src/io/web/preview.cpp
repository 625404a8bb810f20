#include "io/web/preview.hpp"

#include <httplib.h>

#include <chrono>
#include <future>

#include "core/formatted.hpp"

namespace oriel {

Result<> serve_page(const Path& page, const Path& beside, int port, const Monitor& monitor) {
  const std::string host = "127.0.0.1";
  httplib::Server server;
  server.set_socket_options([](socket_t) {});  // The default would share a port that is in use.
  server.Get("/", [&](const httplib::Request&, httplib::Response& response) {
    response.set_file_content(utf8(page), "text/html");
  });
  server.set_mount_point("/" + utf8(beside.filename()), utf8(beside));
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

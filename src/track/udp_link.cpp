#include "track/udp_link.hpp"

#include <uv.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "core/formatted.hpp"

namespace oriel {

/// libuv's handles must stay in one place, and be closed from inside their loop.
struct UdpLink::Socket {
  Socket() = default;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() {
    if (!has_loop) return;
    uv_walk(&loop, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  [[nodiscard]] sockaddr* peer() { return reinterpret_cast<sockaddr*>(&storage); }

  /// These return libuv's status.
  int resolve(const std::string& host, const std::string& port) {
    if (const int status = uv_loop_init(&loop); status < 0) return status;
    has_loop = true;
    addrinfo hints{};
    hints.ai_family = host.contains(':') ? AF_INET6 : AF_INET;
    hints.ai_socktype = SOCK_DGRAM;
    uv_getaddrinfo_t request{};
    if (const int status = uv_getaddrinfo(&loop, &request, nullptr, host.c_str(), port.c_str(), &hints);
        status < 0)
      return status;
    std::memcpy(&storage, request.addrinfo->ai_addr, request.addrinfo->ai_addrlen);
    uv_freeaddrinfo(request.addrinfo);
    uv_timer_init(&loop, &timer);
    udp.data = this;
    return uv_udp_init_ex(&loop, &udp, hints.ai_family);
  }

  int listen() {
    if (const int status = uv_udp_bind(&udp, peer(), 0); status < 0) return status;
    int size = sizeof storage;
    uv_udp_getsockname(&udp, peer(), &size);
    const auto lend = [](uv_handle_t* handle, std::size_t, uv_buf_t* lent) {
      auto& bytes = static_cast<Socket*>(handle->data)->buffer;
      *lent = uv_buf_init(bytes.data(), sizeof bytes);
    };
    const auto hand_over = [](uv_udp_t* handle, ssize_t count, const uv_buf_t* lent, const sockaddr*,
                              unsigned) {
      if (count <= 0) return;
      Socket& self = *static_cast<Socket*>(handle->data);
      ++self.packets;
      if (self.take != nullptr) (*self.take)({lent->base, static_cast<std::size_t>(count)});
    };
    return uv_udp_recv_start(&udp, lend, hand_over);
  }

  bool has_loop = false;
  uv_loop_t loop{};
  uv_udp_t udp{};
  uv_timer_t timer{};
  sockaddr_storage storage{};
  std::array<char, 65'536> buffer{};  ///< No datagram is larger.
  std::size_t packets = 0;
  const std::function<void(std::string_view)>* take = nullptr;
};

Result<UdpLink> UdpLink::open(std::string_view address, std::string_view protocol, bool listen) {
  const std::size_t colon = address.rfind(':');
  const std::string port(address.substr(colon + 1));
  std::string host(colon == std::string_view::npos ? "127.0.0.1" : address.substr(0, colon));
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  std::uint16_t number = 0;
  const auto read = std::from_chars(port.data(), port.data() + port.size(), number);
  if (host.empty() || read.ec != std::errc() || read.ptr != port.data() + port.size() ||
      (number == 0 && !listen))
    return fail(Errc::bad_option, "{}: is not an address for {}; give PORT or HOST:PORT, such as 4242",
                address, protocol);

  UdpLink link;
  link.socket_ = std::make_shared<Socket>();
  int status = link.socket_->resolve(host, port);
  if (status >= 0 && listen) status = link.socket_->listen();
  if (status < 0)
    return fail(Errc::io_failed, "{}:{}: cannot be used for {} ({}); choose another address or port", host,
                port, protocol, uv_strerror(status));
  return link;
}

Result<UdpLink> UdpLink::listen_on(std::string_view address, std::string_view protocol) {
  return open(address, protocol, true);
}

Result<UdpLink> UdpLink::send_to(std::string_view address, std::string_view protocol) {
  return open(address, protocol, false);
}

std::string UdpLink::address() const {
  std::array<char, 64> host{};
  uv_ip_name(socket_->peer(), host.data(), host.size());
  sockaddr_in either{};  // Both families keep the port in the same place.
  std::memcpy(&either, &socket_->storage, sizeof either);
  const int port = std::byteswap(either.sin_port);
  return either.sin_family == AF_INET6 ? formatted("[{}]:{}", host.data(), port)
                                       : formatted("{}:{}", host.data(), port);
}

void UdpLink::receive(std::chrono::milliseconds patience,
                      const std::function<void(std::string_view packet)>& take) {
  Socket& socket = *socket_;
  socket.take = &take;
  uv_update_time(&socket.loop);
  // It repeats, so that the loop cannot be left waiting with no timer.
  uv_timer_start(&socket.timer, [](uv_timer_t*) {}, patience.count(), 1);
  uv_run(&socket.loop, patience.count() > 0 ? UV_RUN_ONCE : UV_RUN_NOWAIT);
  // A turn of the loop reads only so many packets. A flood must not keep the caller here.
  for (int turn = 0; turn < 64 && std::exchange(socket.packets, 0) > 0; ++turn)
    uv_run(&socket.loop, UV_RUN_NOWAIT);
  socket.take = nullptr;
}

void UdpLink::send(std::string_view packet) {
  std::string own(packet);
  const uv_buf_t bytes = uv_buf_init(own.data(), static_cast<unsigned>(own.size()));
  uv_udp_try_send(&socket_->udp, &bytes, 1, socket_->peer());
}

}  // namespace oriel

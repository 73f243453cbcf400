#include "agent/events/socket_peer.h"

#include <arpa/inet.h>
#include <sys/un.h>

#include <cerrno>
#include <charconv>
#include <cstring>

namespace hotlens::agent {
namespace {

union Address {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
  sockaddr_un local;
};

bool is_listening(int descriptor) {
  int answer = 0;
  socklen_t size = sizeof answer;
  return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &answer, &size) != 0 || answer != 0;
}

// inet_ntop() takes several times as long, through sprintf().
void put_v4(const uint8_t* bytes, char* text) {
  for (unsigned index = 0; index < 4; ++index) {
    text = std::to_chars(text, text + 3, bytes[index]).ptr;
    *text++ = index < 3 ? '.' : '\0';
  }
}

}  // namespace

std::optional<SocketPeer> SocketPeer::of(int descriptor) {
  Address address = {};
  socklen_t size = sizeof address;
  SocketPeer peer;

  if (getpeername(descriptor, &address.any, &size) != 0) {
    return errno == ENOTCONN && !is_listening(descriptor) ? std::optional(peer) : std::nullopt;
  }

  if (address.any.sa_family == AF_UNIX) {
    std::memcpy(peer.address.data(), address.local.sun_path, sizeof address.local.sun_path);
  } else if (address.any.sa_family == AF_INET) {
    put_v4(reinterpret_cast<const uint8_t*>(&address.v4.sin_addr), peer.address.data());
    peer.port = ntohs(address.v4.sin_port);
  } else if (address.any.sa_family == AF_INET6) {
    // Java's sockets are IPv6 ones, also for peers on IPv4.
    if (IN6_IS_ADDR_V4MAPPED(&address.v6.sin6_addr)) {
      put_v4(address.v6.sin6_addr.s6_addr + 12, peer.address.data());
    } else {
      inet_ntop(AF_INET6, &address.v6.sin6_addr, peer.address.data(), peer.address.size());
    }
    peer.port = ntohs(address.v6.sin6_port);
  }
  return peer;
}

}  // namespace hotlens::agent

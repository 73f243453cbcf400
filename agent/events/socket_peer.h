// Who is at the other end of a socket.
#pragma once

#include <netinet/in.h>

#include <array>
#include <optional>

namespace hotlens::agent {

struct SocketPeer {
  // Empty for a descriptor that is no socket, or one that only accepts connections. Safe in a
  // signal handler.
  static std::optional<SocketPeer> of(int descriptor);

  // Numeric, or the path of a Unix socket. Empty if the socket is not connected.
  std::array<char, 112> address = {};
  uint16_t port = 0;
};

}  // namespace hotlens::agent

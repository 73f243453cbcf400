#include "server/http_server.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <microhttpd.h>

#include <algorithm>

#include "support/error.h"
#include "support/shared_library.h"

namespace hotlens::server {
namespace {

// A longer request line gets the status 414, and longer headers 431.
constexpr size_t connection_memory = 512 << 10;

constexpr unsigned most_connections = 512;
constexpr unsigned idle_timeout_s = 60;

const SharedLibrary& library() {
  static const SharedLibrary loaded(
      "libmicrohttpd.so.12", "`view` needs libmicrohttpd.so.12: sudo apt install libmicrohttpd12");
  return loaded;
}

#define MICROHTTPD(name) HOTLENS_FUNCTION_OF(library(), MHD_##name)

std::string header_of(MHD_Connection* connection, const char* name) {
  const char* value = MICROHTTPD(lookup_connection_value)(connection, MHD_HEADER_KIND, name);
  return value != nullptr ? value : "";
}

// A value may hold zero bytes, so it comes with its size.
// NOLINTNEXTLINE(readability-function-size): the parameters are the library's.
MHD_Result add_parameter(void* query, MHD_ValueKind /*kind*/, const char* name, size_t name_size,
                         const char* value, size_t value_size) {
  static_cast<views::Query*>(query)->add({name, name_size},
                                         {value != nullptr ? value : "", value_size});
  return MHD_YES;
}

Request read_request(MHD_Connection* connection, const char* method, const char* path) {
  Request request = {method, path, header_of(connection, MHD_HTTP_HEADER_HOST)};

  const std::string length = header_of(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
  request.has_body = (!length.empty() && length != "0") ||
                     !header_of(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING).empty();

  MICROHTTPD(get_connection_values_n)
  (connection, MHD_GET_ARGUMENT_KIND, add_parameter, &request.query);
  return request;
}

MHD_Result send(MHD_Connection* connection, Response response) {
  MHD_Response* reply = MICROHTTPD(create_response_from_buffer)(
      response.body.size(), response.body.data(), MHD_RESPMEM_MUST_COPY);
  if (reply == nullptr) {
    return MHD_NO;
  }

  // The headers protect the page, so it is not sent without them.
  const bool is_whole = std::ranges::all_of(response.headers, [&](const auto& header) {
    return MICROHTTPD(add_response_header)(reply, header.first.c_str(), header.second.c_str()) ==
           MHD_YES;
  });

  const MHD_Result result =
      is_whole ? MICROHTTPD(queue_response)(connection, response.status, reply) : MHD_NO;
  MICROHTTPD(destroy_response)(reply);
  return result;
}

// The first call comes after the headers. An answer then closes the connection without reading any
// body, so only a request without one waits for the second call.
// NOLINTNEXTLINE(readability-function-size): the parameters are the library's.
MHD_Result on_request(void* handler, MHD_Connection* connection, const char* path,
                      const char* method, const char* /*version*/, const char* /*upload*/,
                      size_t* /*upload_size*/, void** state) {
  try {
    const Request request = read_request(connection, method, path);

    if (std::exchange(*state, handler) == nullptr && !request.has_body) {
      return MHD_YES;
    }
    return send(connection, (*static_cast<HttpServer::Handler*>(handler))(request));
  } catch (const std::exception&) {
    // No exception may reach the library's threads. This closes only the one connection.
    return MHD_NO;
  }
}

}  // namespace

HttpServer::HttpServer(uint16_t port)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "socket") {
  MICROHTTPD(start_daemon);

  const int yes = 1;
  setsockopt(socket_.descriptor(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);

  sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const general = reinterpret_cast<sockaddr*>(&address);

  if (bind(socket_.descriptor(), general, size) != 0 ||
      listen(socket_.descriptor(), SOMAXCONN) != 0 ||
      getsockname(socket_.descriptor(), general, &size) != 0) {
    throw Error("cannot listen on 127.0.0.1:{}: {}. Give another --port, or none.", port,
                describe_errno());
  }
  port_ = ntohs(address.sin_port);
}

HttpServer::~HttpServer() {
  if (daemon_ != nullptr) {
    MICROHTTPD(stop_daemon)(daemon_);
  }
}

void HttpServer::start(Handler handler) {
  handler_ = std::move(handler);

  // The library closes the socket that it is given. Without one it would listen on all interfaces.
  const int descriptor = fcntl(socket_.descriptor(), F_DUPFD_CLOEXEC, 0);

  // MHD_USE_ITC has a finished connection freed at once, and not only when the next one comes.
  constexpr unsigned flags =
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;

  if (descriptor >= 0) {
    daemon_ = MICROHTTPD(start_daemon)(
        flags, 0, nullptr, nullptr, on_request, &handler_, MHD_OPTION_LISTEN_SOCKET, descriptor,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, connection_memory, MHD_OPTION_CONNECTION_LIMIT,
        most_connections, MHD_OPTION_CONNECTION_TIMEOUT, idle_timeout_s, MHD_OPTION_END);
  }
  if (daemon_ == nullptr) {
    throw Error("cannot start the server: {}", describe_errno());
  }
}

}  // namespace hotlens::server

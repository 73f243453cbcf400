// A small HTTP server on the loopback interface, with a thread for each connection.
#pragma once

#include <functional>
#include <string>

#include "support/file.h"
#include "views/query.h"

struct MHD_Daemon;  // NOLINT(readability-identifier-naming)

namespace hotlens::server {

struct Request {
  std::string method;
  std::string path;
  std::string host;
  bool has_body = false;
  views::Query query;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

class HttpServer {
 public:
  // If it throws, the connection is closed.
  using Handler = std::function<Response(const Request&)>;

  // Takes the port, or any free one for zero. Throws if it cannot.
  explicit HttpServer(uint16_t port);
  HttpServer(const HttpServer&) = delete;
  ~HttpServer();

  uint16_t port() const { return port_; }

  // Returns at once.
  void start(Handler handler);

 private:
  File socket_;
  uint16_t port_ = 0;
  Handler handler_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace hotlens::server

// The addresses of the viewer, and who may use them.
#pragma once

#include <atomic>

#include "server/http_server.h"
#include "views/viewer.h"

namespace hotlens::server {

// Other users of the machine, and other pages in the browser, can reach the port. So every path
// starts with a secret.
class Site {
 public:
  explicit Site(const views::Viewer& viewer);

  std::string page_path() const { return "/" + token_ + "/"; }

  // Leads to the page once. Other users can read the command line of a browser, so it gets this.
  std::string invitation_path() const { return "/" + invitation_; }

  Response respond(const Request& request);

 private:
  Response answer(std::string_view route, const views::Query& query) const;

  const views::Viewer& viewer_;
  std::string token_;
  std::string invitation_;
  std::atomic<bool> is_invitation_used_ = false;
};

}  // namespace hotlens::server

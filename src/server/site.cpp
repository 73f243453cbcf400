#include "server/site.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "support/error.h"
#include "support/memory_cap.h"
#include "support/terminal.h"
#include "views/page.h"

namespace hotlens::server {
namespace {

constexpr std::string_view route_prefix = "api/";

std::string make_secret() {
  std::array<uint8_t, 16> bytes = {};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw Error("cannot get random bytes: {}", describe_errno());
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// The time that this takes does not tell how much of a guess was right.
bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) {
    return false;
  }

  int difference = 0;
  for (size_t index = 0; index < secret.size(); ++index) {
    difference |= path[index] ^ secret[index];
  }
  return difference == 0;
}

// A page whose own name has been pointed at 127.0.0.1 sends that name. The port may be any, since a
// forward can change it.
bool is_local_host(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string_view::npos &&
      host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos) {
    host = host.substr(0, colon);
  }
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

Response make_response(unsigned status, std::string_view type, std::string body) {
  return {status,
          std::move(body),
          {{"Content-Type", fmt::format("{}; charset=utf-8", type)},
           {"Cache-Control", "no-store"},
           {"Referrer-Policy", "no-referrer"},
           {"X-Content-Type-Options", "nosniff"},
           {"X-Frame-Options", "DENY"}}};
}

Response refusal(unsigned status, std::string_view cause) {
  return make_response(status, "text/plain", printable(cause) + "\n");
}

}  // namespace

Site::Site(const views::Viewer& viewer)
    : viewer_(viewer), token_(make_secret()), invitation_(make_secret()) {}

Response Site::respond(const Request& request) {
  if (!is_local_host(request.host)) {
    return refusal(403, "hotlens answers only as localhost. From another machine, use ssh -L.");
  }
  if (request.method != "GET" && request.method != "HEAD") {
    Response response = refusal(405, "hotlens takes only GET");
    response.headers.emplace_back("Allow", "GET, HEAD");
    return response;
  }
  if (request.has_body) {
    return refusal(413, "hotlens takes no body");
  }

  if (starts_with_secret(request.path, invitation_path()) && !is_invitation_used_.exchange(true)) {
    Response response = refusal(303, "See the page");
    response.headers.emplace_back("Location", page_path());
    return response;
  }
  if (!starts_with_secret(request.path, page_path())) {
    return refusal(403, "Open the whole address that `hotlens view` has printed.");
  }

  const std::string_view rest = std::string_view(request.path).substr(page_path().size());
  if (rest.empty()) {
    return make_response(200, "text/html", views::make_page(""));
  }
  return rest.starts_with(route_prefix) ? answer(rest.substr(route_prefix.size()), request.query)
                                        : refusal(404, "There is no such page.");
}

Response Site::answer(std::string_view route, const views::Query& query) const {
  try {
    std::optional<std::string> json = viewer_.answer(route, query);
    return json ? make_response(200, "application/json", std::move(*json))
                : refusal(404, "There is no such question.");
  } catch (const Error& error) {
    return refusal(error.exit_status() == 2 ? 400 : 422, error.what());
  } catch (const std::bad_alloc&) {
    return refusal(500, describe_memory_shortage());
  } catch (const std::exception& error) {
    return refusal(500, error.what());
  }
}

}  // namespace hotlens::server

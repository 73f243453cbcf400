// The viewer's page, which is built into the program.
#pragma once

#include <string>
#include <string_view>

namespace hotlens::views {

// With its script and styles inside. Without answers, the page asks the server that sent it.
// `answers` is JSON.
std::string make_page(std::string_view answers);

}  // namespace hotlens::views

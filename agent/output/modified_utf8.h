// Converts the JVM's texts (JVM specification, section 4.4.7) to UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace hotlens::agent {

std::string to_utf8(std::string_view modified);

}  // namespace hotlens::agent

// The lines of a source file, numbered as a compiler numbers them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hotlens {

class SourceText {
 public:
  SourceText() = default;

  // Like gcc and clang, it ends a line at LF, at CRLF and at a CR alone.
  explicit SourceText(std::string utf8);

  uint32_t line_count() const { return starts_.size(); }

  // From one, and without the line's end. Empty for a line that the file does not have.
  std::string_view line(uint32_t number) const;

 private:
  std::string text_;
  std::vector<uint32_t> starts_;
};

// Throws a usage error unless iconv knows the encoding.
void check_encoding(const std::string& encoding);

// Throws if the bytes are not valid in that encoding.
std::string to_utf8(std::string bytes, const std::string& encoding);

}  // namespace hotlens

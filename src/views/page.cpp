#include "views/page.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <memory>
#include <vector>

// NOLINTNEXTLINE(hicpp-no-assembler): C++20 has no other way to embed a file.
asm(R"(
  .section .rodata
  .hidden hotlens_page_script, hotlens_page_styles
hotlens_page_script:
  .incbin ")" HOTLENS_PAGE_FOLDER R"(/page.js"
  .byte 0
hotlens_page_styles:
  .incbin ")" HOTLENS_PAGE_FOLDER R"(/page.css"
  .byte 0
  .previous
)");

extern "C" const char hotlens_page_script[];
extern "C" const char hotlens_page_styles[];

namespace hotlens::views {
namespace {

constexpr int compression_level = 6;

// The policy lets the page ask only the server that sent it. esbuild has made sure that the script
// and the styles hold no closing tag.
constexpr std::string_view page_format = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; connect-src 'self' data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'">
<title>hotlens</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'
  viewBox='0 0 16 16'%3E%3Cpath fill='%23ea580c' d='M1 11h14v4H1zM1 6h10v4H1zM4 1h5v4H4z'/%3E%3C/svg%3E">
<style>{styles}</style>
</head>
<body>
<div id="page"></div>
<noscript>This page needs JavaScript.</noscript>
<script id="answers" type="text/plain">{answers}</script>
<script>{script}</script>
</body>
</html>
)";

std::vector<uint8_t> gzip(std::string_view text) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);

  std::vector<uint8_t> bytes(libdeflate_gzip_compress_bound(compressor.get(), text.size()));
  bytes.resize(libdeflate_gzip_compress(compressor.get(), text.data(), text.size(), bytes.data(),
                                        bytes.size()));
  return bytes;
}

std::string to_base64(const std::vector<uint8_t>& bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;

  for (size_t start = 0; start < bytes.size(); start += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - start);
    uint32_t group = 0;
    for (size_t index = 0; index < count; ++index) {
      group |= bytes[start + index] << (16 - 8 * index);
    }
    for (size_t index = 0; index < 4; ++index) {
      text += index <= count ? digits[group >> (18 - 6 * index) & 63] : '=';
    }
  }
  return text;
}

}  // namespace

// In base64, nothing in the answers can end their element.
std::string make_page(std::string_view answers) {
  return fmt::format(page_format, fmt::arg("styles", +hotlens_page_styles),
                     fmt::arg("script", +hotlens_page_script),
                     fmt::arg("answers", answers.empty() ? "" : to_base64(gzip(answers))));
}

}  // namespace hotlens::views

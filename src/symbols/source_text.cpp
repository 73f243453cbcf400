#include "symbols/source_text.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

#include "core/byte_cursor.h"
#include "support/error.h"
#include "support/pages.h"

namespace hotlens {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// One byte of TSCII, the extreme case, is four characters of three bytes.
constexpr size_t largest_growth = 12;

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

Converter open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw Error::usage("unknown encoding {}. `iconv --list` names the known ones.", encoding);
  }
  return {converter, iconv_close};
}

}  // namespace

SourceText::SourceText(std::string utf8) : text_(std::move(utf8)) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view text = text_;

  for (size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
       start < text.size();) {
    starts_.push_back(start);

    const size_t end = std::find_if(text.begin() + start, text.end(), ends_line) - text.begin();
    start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
}

std::string_view SourceText::line(uint32_t number) const {
  if (number == 0 || number > starts_.size()) {
    return {};
  }

  const size_t end = number < starts_.size() ? starts_[number] : text_.size();
  const std::string_view line =
      std::string_view(text_).substr(starts_[number - 1], end - starts_[number - 1]);
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

void check_encoding(const std::string& encoding) {
  open_converter(encoding);
}

std::string to_utf8(std::string bytes, const std::string& encoding) {
  const Pages room = Pages::allocate((bytes.size() + 1) * largest_growth);
  const Bytes text = room.bytes();
  char* input = bytes.data();
  auto* output = reinterpret_cast<char*>(room.bytes().data());
  size_t input_left = bytes.size();
  size_t output_left = text.size();

  if (iconv(open_converter(encoding).get(), &input, &input_left, &output, &output_left) ==
      SIZE_MAX) {
    throw Error("not {} at byte {}", encoding, bytes.size() - input_left);
  }
  return std::string(as_text(text.first(text.size() - output_left)));
}

}  // namespace hotlens

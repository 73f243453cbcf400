#include "sources/text/reader.h"

#include <iconv.h>

#include <algorithm>

#include "sources/text/folded.h"
#include "sources/text/perf_script.h"
#include "sources/text/perf_script_layout.h"

namespace hotlens::text {
namespace {

constexpr size_t voting_lines = 200;

bool is_utf16(std::string_view start) {
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
}

// `pages` receive the result.
std::string_view from_utf16(const std::string& name, std::string_view text, Pages& pages) {
  pages = Pages::allocate(text.size() * 2);
  auto* const start = reinterpret_cast<char*>(pages.bytes().data());

  auto* input = const_cast<char*>(text.data());
  char* output = start;
  size_t input_left = text.size();
  size_t output_left = pages.bytes().size();

  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw Error("{}: cannot convert it from UTF-16: {}", name, describe_errno());
  }
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);

  if (input_left != 0) {
    throw Error("{}: at offset {}: not valid UTF-16", name, text.size() - input_left);
  }
  return {start, output};
}

enum class Format : uint8_t { neither, folded, perf_script };

// By the first lines, so that a title or a stray message does not decide.
Format find_format(Lines lines) {
  size_t votes = 0;
  size_t folded = 0;
  size_t perf_script = 0;

  for (std::string_view line; votes < voting_lines && lines.next(line);) {
    if (line.empty() || is_comment(line)) {
      continue;
    }

    ++votes;
    if (is_perf_script_line(line)) {
      ++perf_script;
    } else if (is_folded_line(line)) {
      ++folded;
    }
  }

  // With fewer fields, or with source lines, up to two thirds of perf's lines could be anything.
  if (perf_script != 0 && 3 * perf_script >= votes && perf_script >= folded) {
    return Format::perf_script;
  }
  return folded != 0 && 2 * folded >= votes ? Format::folded : Format::neither;
}

}  // namespace

bool recognises(const Input& input) {
  const std::string_view head = input.head();
  const auto is_control = [](unsigned char byte) { return byte < ' ' && isspace(byte) == 0; };

  // A name may hold a few. Of random bytes, one in ten is such.
  const size_t controls = std::ranges::count_if(head, is_control);
  return is_utf16(head) || controls <= 2 + head.size() / 50;
}

std::optional<LoadedProfile> read(const Input& input, const LoadContext& context) {
  const MappedFile file = input.map();
  Pages converted;
  std::string_view text = as_text(file.bytes());
  text = is_utf16(text) ? from_utf16(input.name(), text, converted) : text;

  const Format format = find_format({input.name(), text});
  if (format == Format::neither) {
    return std::nullopt;
  }

  context.progress.begin_phase("Reading text", text.size());
  Lines lines(input.name(), text, &context.progress);
  LoadedProfile loaded =
      format == Format::folded ? read_folded(std::move(lines)) : read_perf_script(std::move(lines));
  file.verify();
  return loaded;
}

}  // namespace hotlens::text

#include "support/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "support/text.h"

namespace hotlens {
namespace {

struct Character {
  size_t size;  // In bytes.
  int width;    // Negative if it must not be printed.
};

bool is_plain(char byte) {
  return byte >= ' ' && byte <= '~';
}

bool changes_direction(wchar_t code) {
  return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

Character first_character(std::string_view text) {
  if (is_plain(text.front())) {
    return {1, 1};
  }

  // Names in binaries are UTF-8, whatever the user's locale.
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(utf8);

  wchar_t code = 0;
  std::mbstate_t state = {};
  const size_t size = std::mbrtowc(&code, text.data(), text.size(), &state);
  const bool is_valid = size >= 1 && size <= text.size() && !changes_direction(code);
  const Character character = is_valid ? Character{size, wcwidth(code)} : Character{1, -1};

  uselocale(previous);
  return character;
}

// The size in bytes of the shortest prefix that fills at least `width` cells, less any character
// that would overshoot if `may_overshoot` is false.
size_t prefix_size(std::string_view text, size_t width, bool may_overshoot) {
  size_t size = 0;

  for (size_t used = 0; size < text.size() && used < width;) {
    const Character character = first_character(text.substr(size));
    used += std::max(character.width, 0);
    size += used <= width || may_overshoot ? character.size : 0;
  }
  return size;
}

}  // namespace

bool is_capable_terminal(int descriptor) {
  const char* name = std::getenv("TERM");
  return isatty(descriptor) != 0 && (name == nullptr || std::string_view(name) != "dumb");
}

bool wants_colour(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_capable_terminal(descriptor) && (no_colour == nullptr || *no_colour == '\0');
}

std::optional<size_t> terminal_width(int descriptor) {
  const char* columns = std::getenv("COLUMNS");
  const auto chosen = parse_integer<size_t>(columns != nullptr ? columns : "");
  if (chosen.value_or(0) != 0) {
    return chosen;
  }

  winsize size = {};
  const bool is_known = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
  return is_known ? std::optional<size_t>(size.ws_col) : std::nullopt;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }

  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);

    for (const char byte : text.substr(0, character.size)) {
      result += character.width >= 0 ? std::string(1, byte)
                                     : fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    }
    text.remove_prefix(character.size);
  }
  return result;
}

size_t display_width(std::string_view text) {
  size_t width = 0;

  while (!text.empty()) {
    const Character character = first_character(text);
    width += std::max(character.width, 0);
    text.remove_prefix(character.size);
  }
  return width;
}

std::string_view prefix_of_width(std::string_view text, size_t width) {
  return text.substr(0, prefix_size(text, width, false));
}

std::string shorten_to_width(std::string_view text, size_t width) {
  const size_t full_width = display_width(text);
  if (full_width <= width) {
    return std::string(text);
  }

  // The end of a qualified name or of a path says the most, so it keeps two thirds.
  const size_t kept = std::max<size_t>(width, 1) - 1;
  const size_t head = kept / 3;
  const size_t tail_start = prefix_size(text, full_width - (kept - head), true);
  return fmt::format("{}…{}", text.substr(0, prefix_size(text, head, false)),
                     text.substr(tail_start));
}

}  // namespace hotlens

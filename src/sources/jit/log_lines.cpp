#include "sources/jit/log_lines.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/text.h"

namespace hotlens::jit {
namespace {

constexpr uint8_t no_digit = 0xff;

// HotSpot prints only small letters, and most of its other words begin with a capital.
constexpr std::array<uint8_t, 256> digit_values = [] {
  std::array<uint8_t, 256> values = {};
  values.fill(no_digit);

  uint8_t value = 0;
  for (const char digit : std::string_view("0123456789abcdef")) {
    values[digit] = value++;
  }
  return values;
}();

bool is_digit(char letter) {
  return digit_values[static_cast<uint8_t>(letter)] != no_digit;
}

}  // namespace

LogDialect LogDialect::of(std::string_view log) {
  const std::string_view head = log.substr(0, 64 << 10);

  return {.line_end = head.find('\n') == std::string_view::npos ? '\r' : '\n',
          .is_xml = head.find("<hotspot_log") != std::string_view::npos};
}

std::string LogDialect::unescaped(std::string_view text) const {
  constexpr std::pair<std::string_view, char> entities[] = {
      {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&apos;", '\''}, {"&quot;", '"'}};
  if (!is_xml) {
    return std::string(text);
  }

  std::string plain;
  while (!text.empty()) {
    const auto* entity = std::ranges::find_if(
        entities, [&](const auto& candidate) { return text.starts_with(candidate.first); });
    const bool is_entity = entity != std::end(entities);

    plain += is_entity ? entity->second : text.front();
    text.remove_prefix(is_entity ? entity->first.size() : 1);
  }
  return plain;
}

std::optional<uint64_t> parse_address(std::string_view text) {
  if (text.size() < address_width || !text.starts_with("0x")) {
    return std::nullopt;
  }

  uint64_t address = 0;
  uint8_t all_bits = 0;
  for (const char digit : text.substr(2, address_width - 2)) {
    const uint8_t value = digit_values[static_cast<uint8_t>(digit)];
    address = address << 4 | value;
    all_bits |= value;
  }
  return all_bits != no_digit ? std::optional(address) : std::nullopt;
}

std::optional<CodeLine> parse_code_line(std::string_view line) {
  for (size_t colon = line.find(':', address_width); colon != std::string_view::npos;
       colon = line.find(':', colon + 1)) {
    // One old header ends like a line of code.
    const auto address = parse_address(line.substr(colon - address_width));
    if (address && !line.substr(0, colon - address_width).ends_with("compiled method ")) {
      return CodeLine{*address, line.substr(colon + 1)};
    }
  }
  return std::nullopt;
}

bool starts_with_hex_words(std::string_view rest) {
  rest = trim(rest);
  const auto is_word = [&](size_t start) {
    return rest.size() >= start + 4 && std::ranges::all_of(rest.substr(start, 4), is_digit);
  };

  // `fadd` is an instruction too, but its operand is no word.
  return is_word(0) && is_word(5) && rest[4] == ' ';
}

std::string_view take_hex_digits(std::string_view text, std::string& digits) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (is_digit(text.front())) {
      digits += text.front();
    } else if (text.front() != ' ' && text.front() != '|') {
      break;
    }
  }
  return text;
}

}  // namespace hotlens::jit

#include "core/kallsyms_parser.h"

#include <charconv>

namespace hotlens {
namespace {

constexpr size_t longest_name = 1024;  // Twice the kernel's KSYM_NAME_LEN.
constexpr size_t longest_line = 2 * longest_name;

// Absolute symbols are not addresses. The padding before each function is never run, and its
// symbols make up half of the list.
bool is_wanted(char type, std::string_view name) {
  return type != 'A' && type != 'a' && !name.empty() && name.size() <= longest_name &&
         !name.starts_with("__pfx_");
}

bool is_function(char type, std::string_view name) {
  const bool is_in_code = type == 't' || type == 'T' || type == 'w' || type == 'W';
  return is_in_code && name != "_etext" && name != "_einittext";
}

}  // namespace

void KallsymsParser::add(std::string_view piece) {
  for (size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;) {
    if (unfinished_.empty()) {
      parse(piece.substr(0, end));
    } else {
      parse(unfinished_.append(piece.substr(0, end)));
      unfinished_.clear();
    }
    piece.remove_prefix(end + 1);
  }

  if (unfinished_.size() < longest_line) {
    unfinished_ += piece;
  }
}

// A line is `ADDRESS TYPE NAME`, then a tab and `[MODULE]` if it belongs to one.
void KallsymsParser::parse(std::string_view line) const {
  while (!line.empty() && static_cast<unsigned char>(line.back()) <= ' ') {
    line.remove_suffix(1);
  }

  KernelSymbolLine symbol;
  const char* digits_end = std::from_chars(line.begin(), line.end(), symbol.address, 16).ptr;
  line.remove_prefix(digits_end - line.data());
  if (symbol.address == 0 || line.size() < 3 || line[0] != ' ' || line[2] != ' ') {
    return;
  }

  const char type = line[1];
  const size_t tab = line.find('\t', 3);
  symbol.name = line.substr(3, tab - 3);
  symbol.module = tab != std::string_view::npos ? line.substr(tab + 1) : "";
  symbol.is_function = is_function(type, symbol.name);

  if (is_wanted(type, symbol.name)) {
    visit_(symbol);
  }
}

}  // namespace hotlens

// What the terminal can show, and how to put other people's text on it safely.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hotlens {

// A terminal that understands escape sequences.
bool is_capable_terminal(int descriptor);

// Also respects NO_COLOR.
bool wants_colour(int descriptor);

// COLUMNS if it is set, else the terminal's width. Empty for a file or a pipe.
std::optional<size_t> terminal_width(int descriptor);

// Writes control characters, direction overrides and bytes that are not UTF-8 as `\xNN`.
std::string printable(std::string_view text);

// These take printable text, and count the cells that it fills.
size_t display_width(std::string_view text);
std::string_view prefix_of_width(std::string_view text, size_t width);
std::string shorten_to_width(std::string_view text, size_t width);

}  // namespace hotlens

// What a shell should offer for the value of an option. It follows from the value's name.
#pragma once

#include <string>

#include "cli/grammar.h"

namespace hotlens::manual {

enum class ValueKind { none, free_text, choice, file, folder, process, event, command };

struct Value {
  ValueKind kind;
  std::string choices;  // Separated by spaces.
};

Value value_of(const cli::OptionGrammar& option);

// One kind for all of a command's arguments: that of the first.
Value value_of_arguments(const cli::CommandGrammar& command);

// A shell command that prints the events which can be recorded here, one a line.
constexpr const char* list_events =
    R"(hotlens list 2>/dev/null | sed -n -e '2,/^$/s/ .*//p' -e 's/^For JVMs: //p' | tr -s ', ' '\n')";

// For a string in the target's syntax: puts `mark` before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view mark = "\\");

}  // namespace hotlens::manual

#include "values.h"

#include <algorithm>
#include <map>

#include "support/text.h"

namespace hotlens::manual {
namespace {

// The words of "What a row is: function, line or label:KEY", without the placeholder.
std::string choices_in_help(std::string_view help) {
  take_until(help, ':');

  std::string choices;
  for (help = trim(help); !help.empty();) {
    std::string_view word = take_until(help, ' ');
    word = word.substr(0, word.find_first_of(",ABCDEFGHIJKLMNOPQRSTUVWXYZ"));

    if (word != "or") {
      choices.append(choices.empty() ? "" : " ").append(word);
    }
  }
  return choices;
}

}  // namespace

Value value_of(const cli::OptionGrammar& option) {
  static const std::map<std::string_view, ValueKind> kinds = {
      {"", ValueKind::none},       {"FILE", ValueKind::file},   {"OUT", ValueKind::file},
      {"PATH", ValueKind::file},   {"DIR", ValueKind::folder},  {"DATASET", ValueKind::folder},
      {"PID", ValueKind::process}, {"EVENT", ValueKind::event}, {"COMMAND", ValueKind::command},
  };
  const std::string& name = option.value_name;

  if (const auto known = kinds.find(name); known != kinds.end()) {
    return {known->second};
  }
  if (name.starts_with("[FILE")) {
    return {ValueKind::file};
  }
  if (name == "WHAT") {
    return {ValueKind::choice, choices_in_help(option.help)};
  }

  if (std::islower(name.front()) != 0) {
    std::string choices = name;
    std::ranges::replace(choices, '|', ' ');
    return {ValueKind::choice, choices};
  }
  return {ValueKind::free_text};
}

Value value_of_arguments(const cli::CommandGrammar& command) {
  return command.arguments.empty() ? Value{ValueKind::none} : value_of(command.arguments.front());
}

std::string escaped(std::string_view text, std::string_view special, std::string_view mark) {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) {
      result += mark;
    }
    result += character;
  }
  return result;
}

}  // namespace hotlens::manual

// The macros are those of groff_man(7).
#include <fmt/format.h>

#include <map>

#include "support/text.h"
#include "writers.h"

namespace hotlens::manual {
namespace {

// Dashes and quotes must stay ASCII, to be searched for and pasted into a shell.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'~', "\\(ti"}, {'^', "\\(ha"}};

  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char character : text) {
    const auto escape = escapes.find(character);
    result += escape != escapes.end() ? escape->second : std::string_view(&character, 1);
  }
  return result;
}

std::string upper_case(std::string text) {
  for (char& character : text) {
    character = static_cast<char>(std::toupper(character));
  }
  return text;
}

std::string heading(const std::string& name, std::string_view summary) {
  return fmt::format(".TH {} 1 \"\" \"hotlens " HOTLENS_VERSION
                     "\" \"hotlens manual\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n",
                     roff(upper_case(name)), roff(name), roff(summary));
}

std::string entry(const OptionGrammar& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.names) {
    names.push_back(fmt::format("\\fB{}\\fR", roff(name)));
  }

  std::string tag = fmt::format("{}", fmt::join(names, ", "));
  if (!option.value_name.empty()) {
    tag += fmt::format("{}\\fI{}\\fR", names.empty() ? "" : " ", roff(option.value_name));
  }

  const bool is_repeatable = option.repeats && !names.empty();
  return fmt::format(".TP\n{}\n{}{}\n", tag, roff(option.help),
                     is_repeatable ? ". May be repeated." : "");
}

std::string options_section(const CommandGrammar& command) {
  std::vector<std::string> groups;
  std::map<std::string, std::string> entries;

  for (const OptionGrammar& option : command.options) {
    if (!entries.contains(option.group)) {
      groups.push_back(option.group);
    }
    entries[option.group] += entry(option);
  }

  std::string text = ".SH OPTIONS\n";
  for (const OptionGrammar& argument : command.arguments) {
    text += entry(argument);
  }
  for (const std::string& group : groups) {
    text += (group == "Options" ? "" : fmt::format(".SS {}\n", roff(group))) + entries[group];
  }
  return text;
}

// In the help, an example is an indented line, and two spaces part it from what it does.
std::string examples_section(std::string_view footer) {
  std::string text = ".SH EXAMPLES\n";
  take_until(footer, '\n');

  while (footer.starts_with(' ')) {
    const std::string_view line = trim(take_until(footer, '\n'));
    const std::string_view command = line.substr(0, line.find("  "));
    const std::string_view purpose = trim(line.substr(command.size()));

    text += fmt::format(".PP\n\\fB{}\\fR\n", roff(command));
    text += purpose.empty() ? "" : fmt::format(".RS\n{}\n.RE\n", roff(purpose));
  }
  return text + (trim(footer).empty() ? "" : fmt::format(".PP\n{}\n", roff(trim(footer))));
}

std::string synopsis(const CommandGrammar& command) {
  std::string text =
      fmt::format(".SH SYNOPSIS\n\\fBhotlens {}\\fR [\\fIOPTIONS\\fR]", command.name);

  for (const OptionGrammar& argument : command.arguments) {
    const std::string name = fmt::format("\\fI{}\\fR", roff(argument.value_name));
    text += argument.value_name.starts_with('[')
                ? " " + name
                : fmt::format(" [{}{}]", name, argument.repeats ? "..." : "");
  }
  return text + "\n";
}

}  // namespace

std::string program_page(const CommandGrammar& program) {
  std::string text = heading("hotlens", "profiler for native and JVM programs");
  text += ".SH SYNOPSIS\n\\fBhotlens\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIARGUMENTS\\fR]\n";
  text += fmt::format(".SH DESCRIPTION\n{}\n.SH COMMANDS\n", roff(program.summary));

  for (const CommandGrammar& command : program.commands) {
    text += fmt::format(".TP\n.BR hotlens\\-{} (1)\n{}\n", command.name, roff(command.summary));
  }
  return text + options_section(program) + examples_section(program.footer);
}

std::string command_page(const CommandGrammar& command) {
  return heading("hotlens-" + command.name, command.summary) + synopsis(command) +
         options_section(command) + examples_section(command.footer) +
         ".SH SEE ALSO\n.BR hotlens (1)\n";
}

}  // namespace hotlens::manual

#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "cli/grammar.h"
#include "cli/messages.h"
#include "support/error.h"
#include "support/memory_cap.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr int usage_status = 2;
constexpr size_t help_column = 30;

constexpr const char* program_footer = R"(Examples:
  hotlens record -- ./app                  Record a program
  hotlens report                           See where its time went
  hotlens view                             Explore it in a browser
  hotlens check                            See how far to trust that

`hotlens COMMAND --help` describes one command.)";

// Carries a command's status out of CLI11's callback.
struct Exit {
  int status;
};

void add_commands(CLI::App& program) {
  add_record_command(program);
  add_report_command(program);
  add_annotate_command(program);
  add_regions_command(program);
  add_check_command(program);
  add_diff_command(program);
  add_view_command(program);
  add_export_command(program);
  add_query_command(program);
  add_pack_command(program);
  add_list_command(program);
}

void define_program(CLI::App& program) {
  program.name("hotlens");
  program.description(
      "hotlens shows where a program's time goes, and how far to trust the answer.");
  program.set_version_flag("--version", "hotlens " HOTLENS_VERSION);
  program.get_formatter()->column_width(help_column);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.group("Commands");
  program.require_subcommand(0, 1);
  add_commands(program);
  program.footer(program_footer);
}

int parse_and_run(int count, const char* const* arguments) {
  CLI::App program;
  define_program(program);

  try {
    program.parse(count, arguments);
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto commands = program.get_subcommands();
    throw Error::usage("{}. See `hotlens {}--help`.", error.what(),
                       commands.empty() ? "" : commands.front()->get_name() + " ");
  }

  std::cerr << program.help();
  return usage_status;
}

OptionGrammar describe(const CLI::Option& option) {
  OptionGrammar grammar = {.value_name = std::string(trim(option.get_option_text())),
                           .help = option.get_description(),
                           .group = option.get_group(),
                           .repeats = option.get_expected_max() > 1};

  for (const std::string& name : option.get_snames()) {
    grammar.names.push_back("-" + name);
  }
  for (const std::string& name : option.get_lnames()) {
    grammar.names.push_back("--" + name);
  }

  if (grammar.names.empty() && grammar.value_name.empty()) {
    grammar.value_name = option.get_name();
  }
  return grammar;
}

CommandGrammar describe(const CLI::App& command) {
  CommandGrammar grammar = {command.get_name(), command.get_description(), command.get_footer()};

  for (const CLI::Option* option : command.get_options()) {
    (option->get_positional() ? grammar.arguments : grammar.options).push_back(describe(*option));
  }
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    grammar.commands.push_back(describe(*subcommand));
  }
  return grammar;
}

}  // namespace

CommandGrammar describe_program() {
  CLI::App program;
  define_program(program);
  return describe(program);
}

void check_arguments(int count, const char* const* arguments) {
  CLI::App program;
  define_program(program);

  // This comes after every check, and before the command's action. --help ends in the same way.
  program.parse_complete_callback([] { throw CLI::Success(); });

  try {
    program.parse(count, arguments);
  } catch (const CLI::Success&) {
    return;
  }
}

int run(int count, const char* const* arguments) {
  fit_allocator_to_cap();

  try {
    return parse_and_run(count, arguments);
  } catch (const Error& error) {
    print_error(error.what());
    return error.exit_status();
  } catch (const std::bad_alloc&) {
    print_error(describe_memory_shortage());
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 1;
}

Command::Command(CLI::App& program, const std::string& name, const std::string& summary)
    : command_(program.add_subcommand(name, summary)) {}

void Command::flag(const std::string& names, bool& value, const std::string& help) {
  command_->add_flag(names, value, help)->group(group_);
}

void Command::text(const std::string& names, const std::string& value_name, std::string& value,
                   const std::string& help) {
  command_->add_option(names, value, help)
      ->option_text(value_name.empty() ? " " : value_name)
      ->group(group_);
}

void Command::choice(const std::string& names, const std::vector<std::string>& choices,
                     std::string& value, const std::string& help) {
  command_->add_option(names, value, help)
      ->check(CLI::IsMember(choices))
      ->option_text(CLI::detail::join(choices, "|"))
      ->group(group_);
}

void Command::list(const std::string& names, const std::string& value_name,
                   std::vector<std::string>& values, const std::string& help) {
  CLI::Option* option = command_->add_option(names, values, help);
  option->option_text(value_name.empty() ? " " : value_name)->group(group_);
  option->allow_extra_args(!names.starts_with('-'));
}

void Command::number(const std::string& names, Bounds<unsigned> bounds, unsigned& value,
                     const std::string& help) {
  command_->add_option(names, value, help)
      ->check(CLI::Range(bounds.least, bounds.most))
      ->option_text("N")
      ->group(group_);
}

void Command::number(const std::string& names, Bounds<double> bounds, double& value,
                     const std::string& help) {
  command_->add_option(names, value, help)
      ->check(CLI::Range(bounds.least, bounds.most))
      ->option_text("N")
      ->group(group_);
}

void Command::examples(const std::string& text) {
  command_->footer("Examples:\n" + text);
}

void Command::end_options_at_first_argument() {
  command_->positionals_at_end();
}

void Command::on_run(std::function<int()> action) {
  command_->callback([action = std::move(action)] { throw Exit{action()}; });
}

}  // namespace hotlens::cli

// How a command declares its options. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace hotlens::cli {

// `names` is as CLI11 has it: "-o,--output", or a bare word for a positional argument. The
// variables must live until the command has run.
class Command {
 public:
  Command(CLI::App& program, const std::string& name, const std::string& summary);

  // Options declared from here on stand under this heading in the help.
  void begin_group(std::string heading) { group_ = std::move(heading); }

  void flag(const std::string& names, bool& value, const std::string& help);
  void text(const std::string& names, const std::string& value_name, std::string& value,
            const std::string& help);
  void choice(const std::string& names, const std::vector<std::string>& choices, std::string& value,
              const std::string& help);

  // One value each time that the option is given; all that are left for a positional argument.
  void list(const std::string& names, const std::string& value_name,
            std::vector<std::string>& values, const std::string& help);

  template <typename Number>
  struct Bounds {
    Number least;
    Number most;
  };
  void number(const std::string& names, Bounds<unsigned> bounds, unsigned& value,
              const std::string& help);
  void number(const std::string& names, Bounds<double> bounds, double& value,
              const std::string& help);

  void examples(const std::string& text);

  // For a command that runs another: options end at its name.
  void end_options_at_first_argument();

  // The action returns the exit status.
  void on_run(std::function<int()> action);

 private:
  CLI::App* command_;
  std::string group_ = "Options";
};

// Each is in the file of its name.
void add_record_command(CLI::App& program);
void add_report_command(CLI::App& program);
void add_annotate_command(CLI::App& program);
void add_regions_command(CLI::App& program);
void add_check_command(CLI::App& program);
void add_diff_command(CLI::App& program);
void add_view_command(CLI::App& program);
void add_export_command(CLI::App& program);
void add_query_command(CLI::App& program);
void add_pack_command(CLI::App& program);
void add_list_command(CLI::App& program);

}  // namespace hotlens::cli

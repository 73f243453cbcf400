// Parses the lines of /proc/kallsyms.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace hotlens {

struct KernelSymbolLine {
  uint64_t address = 0;
  std::string_view name;
  std::string_view module;  // With its brackets. Empty for the kernel itself.

  // Any other symbol only ends the function before it.
  bool is_function = false;
};

// Takes the list in pieces of any size. Leaves out symbols that mark no place in the code or data,
// and those whose address is hidden from this user.
class KallsymsParser {
 public:
  using Visit = std::function<void(const KernelSymbolLine&)>;

  explicit KallsymsParser(Visit visit) : visit_(std::move(visit)) {}

  void add(std::string_view piece);

  // For a last line without a line feed.
  void finish() { add("\n"); }

 private:
  void parse(std::string_view line) const;

  Visit visit_;
  std::string unfinished_;
};

}  // namespace hotlens

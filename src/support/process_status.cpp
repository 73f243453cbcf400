#include "support/process_status.h"

#include "support/error.h"
#include "support/file.h"
#include "support/text.h"

namespace hotlens {

std::string read_proc_file(const std::string& path) {
  try {
    return read_file(path).value_or("");
  } catch (const Error&) {
    return "";
  }
}

std::string_view field_of(std::string_view text, std::string_view name) {
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (trim(take_until(line, ':')) == name) {
      return trim(line);
    }
  }
  return {};
}

std::optional<int32_t> number_in_status(int32_t pid, std::string_view name) {
  const std::string status = read_proc_file(fmt::format("/proc/{}/status", pid));
  const std::string_view value = field_of(status, name);
  return parse_integer<int32_t>(value.substr(value.rfind('\t') + 1));
}

std::optional<int32_t> inner_pid_of(int32_t pid) {
  return number_in_status(pid, "NSpid");
}

}  // namespace hotlens

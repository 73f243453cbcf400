#include "sources/foreign_names.h"

#include "sources/code_builder.h"
#include "support/text.h"

namespace hotlens {

std::string_view module_path(std::string_view module) {
  const std::string_view name = file_name_of(module);

  if (module.starts_with("[kernel.kallsyms") || name.starts_with("vmlinux")) {
    return "[kernel]";
  }
  if ((name.starts_with("perf-") && name.ends_with(".map")) || module == "//anon") {
    return jit_module;
  }
  return module.empty() ? unknown_name : module;
}

BuildId parse_build_id(std::string_view hex) {
  std::vector<uint8_t> bytes;

  for (; hex.size() >= 2; hex.remove_prefix(2)) {
    const auto byte = parse_integer<uint8_t>(hex.substr(0, 2), 16);
    if (!byte) {
      return {};
    }
    bytes.push_back(*byte);
  }
  return hex.empty() ? BuildId(bytes) : BuildId();
}

}  // namespace hotlens

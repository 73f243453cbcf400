#include "symbols/module_scopes.h"

#include "symbols/dwarf/inlined_calls.h"
#include "symbols/go/scopes.h"

namespace hotlens {

bool has_source_scopes(const Module& module) {
  return module.dwarf() != nullptr || module.go_program() != nullptr;
}

SourceScopes read_source_scopes(const Module& module, std::span<const ElfAddress> addresses,
                                bool with_lines) {
  if (const DwarfImage* dwarf = module.dwarf()) {
    return read_source_scopes(*dwarf, addresses, with_lines,
                              module.context().options.debug_directories);
  }

  const go::Program* program = module.go_program();
  return program != nullptr ? go::read_source_scopes(*program, addresses, with_lines)
                            : SourceScopes();
}

std::vector<ElfAddress> find_inlined_calls(const Module& module, std::string_view name) {
  if (const DwarfImage* dwarf = module.dwarf()) {
    return find_inlined_calls(*dwarf, name);
  }

  const go::Program* program = module.go_program();
  return program != nullptr ? go::find_inlined_calls(*program, name) : std::vector<ElfAddress>();
}

}  // namespace hotlens

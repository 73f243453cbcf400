#include "symbols/blob_unwinding.h"

#include "core/unwind/fallback_rule.h"
#include "core/unwind/frame_program.h"
#include "core/unwind/frame_table.h"

namespace hotlens {

UnwindRule find_unwind_rule(const CodeBlob& blob, CodeAddress address) {
  const RegisterRoles* roles = register_roles(blob.architecture);
  const auto row = roles != nullptr ? find_frame_row(blob, address) : std::nullopt;

  return row ? compile_rule(*row, *roles) : UnwindRule::frame_record();
}

std::optional<FrameRow> find_frame_row(const CodeBlob& blob, CodeAddress address) {
  constexpr uint64_t alignment = 8;
  const uint64_t padding = -blob.range.size() % alignment;
  const FrameSection section = {as_bytes(blob.unwind_table), {blob.range.end.value + padding}};

  const ElfAddress lookup{address.lookup().value};
  const auto entry = FrameTable(section).find(lookup);
  return entry ? compute_row(section, *entry, lookup) : std::nullopt;
}

}  // namespace hotlens

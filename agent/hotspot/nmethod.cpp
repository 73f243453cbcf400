#include "agent/hotspot/nmethod.h"

#include "agent/hotspot/compressed_stream.h"

namespace hotlens::agent {

uint64_t Nmethod::entry_from(const Fact& pointer, const Fact& offset) const {
  if (pointer.exists()) {
    return pointer.of(address_);
  }
  return layout_.blob.code.of(address_) + (offset.exists() ? offset.of<uint16_t>(address_) : 0);
}

uint64_t Nmethod::entry() const {
  return osr_bytecode_index() >= 0
             ? layout_.entry.osr.of(address_)
             : entry_from(layout_.entry.verified, layout_.entry.verified_offset);
}

bool Nmethod::is_entered_at(uint64_t pc) const {
  return pc == entry() ||
         pc == entry_from(layout_.entry.unverified, layout_.entry.unverified_offset);
}

bool Nmethod::is_deopt_handler(uint64_t pc) const {
  return pc == layout_.nmethod.deopt_handler.of(address_) ||
         pc == layout_.nmethod.method_handle_deopt_handler.of(address_);
}

uint64_t Nmethod::original_pc_slot(uint64_t sp) const {
  return sp + layout_.nmethod.original_pc.of<int32_t>(address_);
}

uint64_t Nmethod::pc_of(uint64_t pc_desc) const {
  return layout_.blob.code.of(address_) + layout_.pc_desc.pc_offset.of<int32_t>(pc_desc);
}

size_t Nmethod::pc_desc_count() const {
  return (layout_.nmethod.pcs_end.of(address_) - layout_.nmethod.pcs.of(address_)) /
         layout_.pc_desc.size.value();
}

Nmethod::PcDesc Nmethod::pc_desc(size_t index) const {
  const uint64_t entry = layout_.nmethod.pcs.of(address_) + index * layout_.pc_desc.size.value();
  return {layout_.pc_desc.pc_offset.of<uint32_t>(entry),
          layout_.pc_desc.scope_offset.of<uint32_t>(entry)};
}

uint64_t Nmethod::pc_desc_after(uint64_t pc) const {
  const uint64_t size = layout_.pc_desc.size.value();
  const uint64_t first = layout_.nmethod.pcs.of(address_);
  const uint64_t count = pc_desc_count();

  uint64_t low = 0;
  for (uint64_t high = count; low < high;) {
    const uint64_t middle = (low + high) / 2;
    if (pc_of(first + middle * size) <= pc) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count ? first + low * size : 0;
}

bool Nmethod::has_call_before(uint64_t pc) const {
  const CodeAddress returned_to = {{pc}, AddressRole::return_address};
  const uint64_t pc_desc = pc_desc_after(returned_to.lookup().value);
  return pc_desc != 0 && pc_of(pc_desc) == pc;
}

uint32_t Nmethod::find_scope(uint64_t pc) const {
  const uint64_t pc_desc = pc_desc_after(pc);
  return pc_desc != 0 ? layout_.pc_desc.scope_offset.of<uint32_t>(pc_desc) : 0;
}

Nmethod::Scope Nmethod::read_scope(uint32_t scope) const {
  CompressedStream stream(layout_, layout_.nmethod.scopes.of(address_) + scope);
  const uint32_t caller = stream.read_unsigned();
  const uint32_t method_number = stream.read_unsigned();
  const uint32_t position = stream.read_unsigned();

  // Both count from one. Position zero is the method's entry, before its first bytecode.
  const uint64_t metadata = layout_.nmethod.metadata.of(address_);
  return {.method = method_number != 0 ? peek(metadata + uint64_t{8} * (method_number - 1)) : 0,
          .bytecode_index = static_cast<int32_t>(position - 1),
          .caller = caller,
          .method_number = method_number};
}

uint32_t Nmethod::caller_of(uint32_t scope) const {
  return CompressedStream(layout_, layout_.nmethod.scopes.of(address_) + scope).read_unsigned();
}

}  // namespace hotlens::agent

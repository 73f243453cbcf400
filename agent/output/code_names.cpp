#include "agent/output/code_names.h"

#include <charconv>

#include "core/elf/elf_symbols.h"
#include "core/unwind/stack_end.h"

namespace hotlens::agent {
namespace {

FileOffset offset_of(const ElfView& file, ElfAddress address, AddressRole role) {
  for (const ElfSegment& segment : file.segments()) {
    if (segment.is_code() && segment.range.contains(lookup_address(address, role))) {
      return segment.offset + (address - segment.range.start);
    }
  }
  return {address.value};
}

std::string hex(uint64_t value) {
  std::array<char, 16> digits;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr};
}

}  // namespace

const SymbolTable& CodeNames::symbols_of(const Module& module) {
  const auto [entry, is_new] = symbols_.try_emplace(module.index());

  if (is_new) {
    const ElfView* file = &module.file();
    entry->second = read_elf_symbols({&file, 1}, module.frames());
    module.release_pages();
  }
  return entry->second;
}

void CodeNames::release_pages() const {
  for (const auto& [index, symbols] : symbols_) {
    modules_[index].release_pages();
  }
}

CodeDescription CodeNames::describe_native(const Frame& frame) {
  const Module& module = modules_[frame.owner];
  const ElfAddress address = {frame.address};
  const std::string_view path = module.path();

  CodeDescription code = {.kind = "native",
                          .module = &module,
                          .address = offset_of(module.file(), address, frame.role).value,
                          .class_name = path.substr(path.rfind('/') + 1)};

  code.function = symbols_of(module).find(lookup_address(address, frame.role));
  if (code.function == nullptr) {
    code.name = std::string(code.class_name) + "+0x" + hex(code.address);
  }
  return code;
}

std::string CodeNames::kernel_name(RuntimeAddress address) {
  if (!kernel_) {
    kernel_.emplace();
  }

  const std::string_view name = kernel_->find(address.value);
  return name.empty() ? "[kernel]" : std::string(name);
}

EntryId CodeNames::intern_frame_at(RuntimeAddress address, InternTable& entries) const {
  if (const Module* module = modules_.find(address)) {
    return entries.intern_value(EntryType::frame,
                                Frame{.kind = FrameKind::native,
                                      .is_call_target = true,
                                      .owner = module->index(),
                                      .address = address.value - module->load_bias()});
  }

  const std::string name = stubs_.at(address).name;
  const EntryId text = name.empty() ? 0 : entries.intern(EntryType::text, as_bytes(name));
  const EntryId blob = text != 0 ? entries.intern_value(EntryType::blob, Blob{.name = text}) : 0;
  const Frame frame = {
      .kind = FrameKind::stub, .is_call_target = true, .owner = blob, .address = address.value};
  return blob != 0 ? entries.intern_value(EntryType::frame, frame) : 0;
}

CodeDescription CodeNames::describe(const Frame& frame, const InternTable& entries) {
  const RuntimeAddress lookup = lookup_address(RuntimeAddress{frame.address}, frame.role);

  switch (frame.kind) {
    case FrameKind::native:
      return describe_native(frame);
    case FrameKind::kernel:
      return {.kind = "kernel", .address = frame.address, .name = kernel_name(lookup)};
    case FrameKind::stub:
      return {.kind = "stub",
              .address = frame.address,
              .name = stubs_.find(as_text(entries[entries.get<Blob>(frame.owner).name]), lookup)};
    case FrameKind::incomplete: {
      const std::string reason(hotlens::describe(static_cast<StackEnd>(frame.owner)));
      return {.kind = "incomplete", .name = "[incomplete: " + reason + "]"};
    }
    default:
      return {.kind = "gap", .name = "[unknown]"};
  }
}

}  // namespace hotlens::agent

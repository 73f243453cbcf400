#include "analysis/annotation/code_image.h"

#include <fmt/core.h>

#include "analysis/advice.h"
#include "analysis/annotation/blob_image.h"
#include "analysis/annotation/native_image.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

FoundImage open_file(const Module& module) {
  if (module.binary() != nullptr) {
    return {make_file_image(module)};
  }

  const Code& code = module.code();
  const std::string build =
      code.build_id.empty() ? "the build that ran" : "build id " + code.build_id.hex();
  return {nullptr,
          {fmt::format("{} of {} was not found", build, code.path), module.found_binary().attempts,
           fix_for_missing_binary(code)}};
}

// The kernel rewrites its code as it starts, so its memory is truer than its vmlinux.
FoundImage open_kernel(const Module& module) {
  const Code& code = module.code();
  Attempts attempts = module.found_binary().attempts;

  if (auto memory = KernelMemory::open(code, module.context(), attempts)) {
    return {make_kernel_image(module, std::move(*memory))};
  }
  if (code.kind == CodeKind::kernel && module.binary() != nullptr) {
    return {make_file_image(module)};
  }

  const std::string build = code.build_id.empty() ? "" : " with build id " + code.build_id.hex();
  return {nullptr,
          {fmt::format("the code of {}{} is not at hand", code.name(), build), std::move(attempts),
           "Pass the directory of its vmlinux as --debug-dir DIR, run as root before the machine "
           "restarts, or record with `perf record --kcore` and pass --kallsyms "
           "perf.data/kcore_dir/kallsyms."}};
}

MissingCode explain_java(const Code& code) {
  const std::string fix = "`hotlens report --by line` shows the cost of each line.";

  if (code.recorded_names->places.empty()) {
    return {"the recording names Java methods and lines, but holds none of their machine code",
            {},
            fix + " `hotlens record` keeps the code."};
  }
  return {
      "no selected sample is in such code: it ran in the interpreter, is native, or with --inlined "
      "has no inlined copy",
      {},
      fix};
}

FoundImage open_image(const Module& module) {
  switch (module.code().kind) {
    case CodeKind::file:
    case CodeKind::vdso:
      return open_file(module);
    case CodeKind::kernel:
    case CodeKind::kernel_module:
      return open_kernel(module);
    case CodeKind::unmapped:
      return {nullptr, {"no recorded mapping holds these addresses"}};
    case CodeKind::anonymous:
      return {
          nullptr,
          {"this is generated code, and a perf map gives its names but not its bytes",
           {},
           "`hotlens regions` shows its hot address ranges. For the code, have the runtime write a "
           "jitdump (node --perf-prof), or pass a JVM's log as --asm-log FILE."}};
    case CodeKind::java:
      return {nullptr, explain_java(module.code())};
    default:
      return {nullptr, {"the recording names this code but holds none of its machine code"}};
  }
}

}  // namespace

std::vector<Instruction> CodeImage::decode(ElfRange range, Syntax syntax,
                                           std::span<const uint64_t> known_starts) const {
  return decode_all(*make_decoder(architecture(), syntax), bytes_at(range.start, range.size()),
                    range.start.value, known_starts);
}

uint64_t CodeImage::end_of_instruction(ElfAddress address, uint64_t room, Decoder& decoder) const {
  const Bytes bytes = bytes_at(address, room);
  return bytes.empty() ? address.value + 1 : decoder.decode(bytes, address.value).end();
}

const FoundImage& CodeImages::of(CodeId code, const CodeBlob* blob) {
  const auto [entry, is_new] = found_.try_emplace({code, blob});
  FoundImage& found = entry->second;

  if (is_new) {
    found = blob != nullptr ? open_blob(*blob) : open_image(*modules_[code]);
  }
  if (found.image && found.image->architecture() == Architecture::other) {
    found = {nullptr,
             {fmt::format("{} is for another CPU: only x86-64 and AArch64 code can be disassembled",
                          modules_[code]->code().name())}};
  }
  return found;
}

std::optional<Symbol> function_at(const Module& module, ElfAddress address) {
  if (const Symbol* symbol = module.symbols().find(address)) {
    return *symbol;
  }

  const auto found = module.find_frame_entry(address);
  return found ? std::optional(Symbol{"", found->entry.range}) : std::nullopt;
}

std::string with_offset(std::string name, uint64_t offset) {
  return offset == 0 || name.empty() ? std::move(name) : fmt::format("{}+{:#x}", name, offset);
}

std::string readable_name(const Symbol& symbol, const Code& code) {
  if (symbol.name.empty()) {
    return fmt::format("{}+{:#x}", code.name(), symbol.range.start.value);
  }
  if (code.kind == CodeKind::anonymous) {
    return std::string(symbol.name);
  }

  const std::string_view source = source_name(symbol.name).name;
  return short_name(source).append(symbol.name.substr(source.size()));
}

}  // namespace hotlens

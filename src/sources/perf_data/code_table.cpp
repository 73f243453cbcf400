#include "sources/perf_data/code_table.h"

#include "symbols/running_kernel.h"

namespace hotlens::perf_data {
namespace {

constexpr std::string_view kernel_path = "[kernel.kallsyms]";
constexpr std::string_view deleted_suffix = " (deleted)";

Code code_of(const MmapRecord& record, CodeKind kind) {
  std::string_view path = record.path;
  path.remove_suffix(path.ends_with(deleted_suffix) ? deleted_suffix.size() : 0);

  return {.kind = kind,
          .path = std::string(path),
          .build_id = record.build_id,
          .inode = record.inode,
          .inode_generation = record.inode_generation,
          .pid = record.pid,
          .mapped_time_ns = record.time_ns,
          .mapped_range = record.range,
          .mapped_offset = record.offset};
}

}  // namespace

CodeTable::CodeTable(const Header& header, SearchContext context)
    : header_(header), context_(std::make_shared<const SearchContext>(std::move(context))) {
  modules_.push_back(std::make_shared<const Module>(Code(), context_));
}

Mapping CodeTable::mapping_of(Code code, uint64_t distinction) {
  const RuntimeRange range = code.mapped_range;
  const FileOffset offset = code.mapped_offset;

  const uint64_t inode = code.build_id.empty() ? code.inode : 0;
  const Key key = {code.kind, code.path, code.build_id.hex(), inode, distinction};
  const auto [found, is_new] = ids_.try_emplace(key, modules_.size());

  if (is_new) {
    find_build_id(code);
    modules_.push_back(make_module(std::move(code)));
  }
  return {range, offset, found->second, modules_[found->second].get()};
}

std::unique_ptr<const Module> CodeTable::make_module(Code code) {
  if (code.kind == CodeKind::kernel) {
    kernel_symbols_ = std::make_shared<const KernelSymbols>(code);
  }
  return std::make_unique<const Module>(std::move(code), context_, kernel_symbols_);
}

bool CodeTable::apply_late_build_ids() {
  bool has_changed = false;

  for (std::shared_ptr<const Module>& module : modules_) {
    if (!module->code().build_id.empty()) {
      continue;
    }

    Code code = module->code();
    find_build_id(code);
    if (!code.build_id.empty()) {
      // Copies of address spaces still point to the old one, so it lives as long as the new.
      module = {make_module(std::move(code)).release(),
                [old = module](const Module* fresh) { delete fresh; }};
      has_changed = true;
    }
  }

  kernel_space_.renew_modules(modules_);
  return has_changed;
}

void CodeTable::find_build_id(Code& code) const {
  // perf lists the vdso of 64-bit processes. A 32-bit process has another, below 4 GB.
  const bool is_other_vdso = code.kind == CodeKind::vdso &&
                             code.mapped_range.end.value <= UINT32_MAX &&
                             header_.metadata().architecture.find("64") != std::string::npos;
  if (!code.build_id.empty() || is_other_vdso) {
    return;
  }

  code.build_id = header_.build_id_of(code.path);
  code.is_build_id_by_path = code.kind == CodeKind::file;

  if (code.build_id.empty() && code.kind == CodeKind::vdso && context_->origin.is_this_boot &&
      code.mapped_range.end.value > UINT32_MAX) {
    const ElfFilePointer vdso = running_kernel::vdso();
    code.build_id = vdso ? vdso->build_id() : BuildId();
  }
  if (code.build_id.empty() && code.kind == CodeKind::kernel && context_->origin.is_this_boot) {
    code.build_id = running_kernel::build_id();
  }
}

// The mappings that perf makes up for a running process have no generation. Those of its children
// do, and are of the same files.
uint64_t CodeTable::generation_of(const MmapRecord& record) const {
  const Key without = {CodeKind::file, std::string(record.path), "", record.inode, 0};
  return ids_.contains(without) ? 0 : record.inode_generation;
}

Mapping CodeTable::user_mapping(const MmapRecord& record) {
  if (record.path == "[vdso]") {
    Code code = code_of(record, CodeKind::vdso);
    code.mapped_offset = {0};  // Old kernels report its address here.
    return mapping_of(std::move(code), record.range.end.value <= UINT32_MAX ? 32 : 64);
  }

  if (is_anonymous(record)) {
    const Code code = {.kind = CodeKind::anonymous,
                       .path = "//anon",
                       .pid = record.pid,
                       .mapped_time_ns = record.time_ns,
                       .mapped_range = record.range,
                       .mapped_offset = {record.range.start.value}};
    return mapping_of(code, static_cast<uint32_t>(record.pid));
  }

  return mapping_of(code_of(record, CodeKind::file), generation_of(record));
}

// The path ends with the name of a symbol, and the offset is that symbol's address. The range is
// not to be trusted: perf has given all memory, or nothing, or only the text.
void CodeTable::map_kernel_image(const MmapRecord& record) {
  Code code = code_of(record, CodeKind::kernel);
  code.path = kernel_path;
  code.anchor_symbol = record.path.substr(record.path.find(']') + 1);
  code.anchor_address = {code.anchor_symbol.empty() ? 0 : record.offset.value};
  code.mapped_range = {{0}, {UINT64_MAX}};
  code.mapped_offset = {0};

  kernel_space_.map(mapping_of(std::move(code), 0));
}

Mapping CodeTable::placeholder(std::string name) {
  return mapping_of(
      {.kind = CodeKind::kernel_blob, .path = std::move(name), .mapped_range = {{0}, {1}}}, 0);
}

const AddressSpace& CodeTable::kernel_space() {
  if (kernel_space_.empty()) {
    map_kernel_image({.path = kernel_path});
  }
  return kernel_space_;
}

void CodeTable::map_in_kernel(const MmapRecord& record) {
  if (record.path.starts_with("[kernel.kallsyms")) {
    // perf repeats it when it switches to another output file, after which the modules follow
    // again.
    map_kernel_image(record);
    return;
  }

  // The rest are the entry trampolines of x86, which are a part of the kernel's image.
  if (record.path.starts_with('/') || record.path.starts_with('[')) {
    kernel_space();

    Code code = code_of(record, CodeKind::kernel_module);
    code.mapped_offset = {0};
    kernel_space_.map(mapping_of(std::move(code), record.range.start.value));
  }
}

void CodeTable::map_in_kernel(const KernelSymbolRecord& record) {
  kernel_space();

  // Whatever reuses the memory is announced in its turn.
  if (!record.is_removed) {
    const Code code = {.kind = CodeKind::kernel_blob,
                       .path = std::string(record.name),
                       .mapped_range = record.range};
    kernel_space_.map(mapping_of(code, record.range.size()));
  }
}

}  // namespace hotlens::perf_data

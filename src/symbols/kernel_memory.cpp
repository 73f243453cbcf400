#include "symbols/kernel_memory.h"

#include <elf.h>
#include <unistd.h>

#include "support/error.h"
#include "symbols/file_search.h"
#include "symbols/kallsyms.h"
#include "symbols/running_kernel.h"

namespace hotlens {
namespace {

// The file is as large as the address space and cannot be mapped. Its headers come first.
constexpr size_t headers_size = 64 << 10;

// With no anchor to move them by, the list's symbols stay at its own addresses.
bool is_listed_in_place(const Code& code, const Kallsyms& list) {
  if (code.kind == CodeKind::kernel_module) {
    return list.module_symbols(code).size() != 0;
  }

  const SymbolTable as_listed = list.kernel_symbols({});
  const SymbolTable as_recorded = list.kernel_symbols(code);
  return as_recorded.size() != 0 && as_listed[0] == as_recorded[0];
}

Objection check_running(const Code& code, const Origin& origin) {
  if (!origin.is_this_boot) {
    return "not the kernel that was recorded, or started again since";
  }

  const BuildId loaded = code.kind == CodeKind::kernel
                             ? running_kernel::build_id()
                             : running_kernel::module_build_id(kernel_module_name(code.path));
  return code.build_id.empty() || code.build_id.matches(loaded) ? Objection()
                                                                : "another build is loaded";
}

Objection check_list(const Code& code, const std::string& path) {
  const auto list = File::open_regular(path);
  if (!list || !is_listed_in_place(code, Kallsyms(*list))) {
    return fmt::format("{} does not show this code where it ran", path);
  }
  return std::nullopt;
}

}  // namespace

KernelMemory::KernelMemory(File file) : file_(std::move(file)) {
  const std::string headers = file_.read_up_to(headers_size);
  const auto view = ElfView::parse(as_bytes(headers));
  if (!view) {
    return;
  }

  architecture_ = view->architecture();
  for (const ElfSegment& segment : view->segments()) {
    if (segment.type == PT_LOAD) {
      segments_.push_back(
          {{{segment.range.start.value}, {segment.range.end.value}}, segment.offset});
    }
  }
}

std::optional<KernelMemory> KernelMemory::open(const Code& code, const SearchContext& context,
                                               Attempts& attempts) {
  const bool is_copy = !context.options.kallsyms.empty();
  const std::string list = is_copy ? context.options.kallsyms : "/proc/kallsyms";
  const std::string path = fmt::format("{}/kcore", directory_of(list));
  const auto refuse = [&](std::string outcome) {
    attempts.push_back({path, std::move(outcome)});
    return std::nullopt;
  };

  if (const Objection objection =
          path == "/proc/kcore" ? check_running(code, context.origin) : Objection()) {
    return refuse(*objection);
  }

  auto file = File::open_regular(path);
  if (!file) {
    return refuse(errno == ENOENT ? "not found" : describe_errno());
  }
  if (const Objection objection = check_list(code, list)) {
    return refuse(*objection);
  }

  KernelMemory memory(std::move(*file));
  if (memory.segments_.empty()) {
    return refuse("not an ELF core file");
  }
  attempts.push_back({path, "used"});
  return memory;
}

std::string KernelMemory::read(RuntimeAddress address, uint64_t size) const {
  for (const Segment& segment : segments_) {
    if (!segment.range.contains(address)) {
      continue;
    }

    std::string bytes(std::min(size, segment.range.end - address), '\0');
    const FileOffset offset = segment.offset + (address - segment.range.start);
    const ssize_t count = pread(file_.descriptor(), bytes.data(), bytes.size(), offset.value);
    bytes.resize(std::max<ssize_t>(count, 0));
    return bytes;
  }
  return {};
}

}  // namespace hotlens

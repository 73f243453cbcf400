#include "record/existing_state.h"

#include <sys/sysmacros.h>

#include <algorithm>
#include <chrono>

#include "core/kallsyms_parser.h"
#include "record/process/proc_files.h"
#include "record/writing/record_encoding.h"
#include "support/text.h"
#include "symbols/running_kernel.h"

namespace hotlens::record {
namespace {

using perf_data::MmapRecord;

uint64_t take_number(std::string_view& text, char separator, int base) {
  return parse_integer<uint64_t>(take_until(text, separator), base).value_or(0);
}

// The symbol by which a reader tells how far the kernel was moved. It is the first of the code,
// but on x86 the per-CPU variables may come before it.
std::pair<std::string, uint64_t> kernel_anchor() {
  const auto file = File::open_regular("/proc/kallsyms");
  std::pair<std::string, uint64_t> anchor = {"_text", 0};

  KallsymsParser parser([&](const KernelSymbolLine& symbol) {
    if (symbol.name == "_text" || (symbol.name == "_stext" && anchor.second == 0)) {
      anchor = {std::string(symbol.name), symbol.address};
    }
  });
  parser.add(file ? file->read_up_to(64 << 10) : "");
  return anchor;
}

struct KernelModule {
  std::string name;
  RuntimeRange range;
};

// Lines are `NAME SIZE USERS DEPENDENTS STATE ADDRESS`.
std::vector<KernelModule> kernel_modules() {
  const std::string list = read_proc_file("/proc/modules");
  std::vector<KernelModule> modules;

  for (std::string_view rest = list; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const std::string name(take_until(line, ' '));
    const uint64_t size = take_number(line, ' ', 10);

    line.remove_prefix(std::min(line.find("0x"), line.size()));
    if (const RuntimeAddress start = {take_number(line, ' ', 16)}; start.value != 0) {
      modules.push_back({name, {start, start + size}});
    }
  }

  // The size includes a module's data, which may lie elsewhere. In this order, the mapping of the
  // next module cuts off the excess.
  std::ranges::sort(modules, {}, [](const KernelModule& module) { return module.range.start; });
  return modules;
}

}  // namespace

void describe_kernel(ByteBuilder& out) {
  const auto [anchor, address] = kernel_anchor();
  const std::vector<KernelModule> modules = kernel_modules();
  const perf::SampleId id = {.pid = -1, .tid = 0, .cpu = 0};

  const std::string path = "[kernel.kallsyms]" + anchor;
  MmapRecord image = {.cpu_mode = PERF_RECORD_MISC_KERNEL,
                      .range = {{address}, {UINT64_MAX}},
                      .offset = {address},
                      .path = path,
                      .build_id = running_kernel::build_id()};
  for (const KernelModule& module : modules) {
    if (image.range.contains(module.range.start)) {
      image.range.end = module.range.start;
    }
  }
  encode_mmap(image, id, out);

  for (const KernelModule& module : modules) {
    encode_mmap({.cpu_mode = PERF_RECORD_MISC_KERNEL,
                 .range = module.range,
                 .path = "[" + module.name + "]",
                 .build_id = running_kernel::module_build_id(module.name)},
                id, out);
  }
}

void describe_process(int32_t pid, ByteBuilder& out) {
  std::string maps;

  for (const int32_t tid : threads_of(pid)) {
    const std::string folder = fmt::format("/proc/{}/task/{}", pid, tid);
    const std::string name = read_proc_file(folder + "/comm");
    if (!name.empty()) {
      encode_thread(name.substr(0, name.size() - 1), {.pid = pid, .tid = tid, .cpu = 0}, out);
    }

    // A main thread that has ended shows no mappings.
    if (maps.empty()) {
      maps = read_proc_file(folder + "/maps");
    }
  }

  for (std::string_view rest = maps; !rest.empty();) {
    const auto mmap = parse_maps_line(take_until(rest, '\n'));
    if (mmap && mmap->is_executable) {
      encode_mmap(*mmap, {.pid = pid, .tid = pid, .cpu = 0}, out);
    }
  }
}

void describe_sleeping_threads(int32_t pid, ByteBuilder& out) {
  for (const int32_t tid : threads_of(pid)) {
    // If the thread wakes after its state is read, the kernel's record of that has a later time.
    const uint64_t time_ns = now_ns();
    const std::string status = read_proc_file(fmt::format("/proc/{}/task/{}/status", pid, tid));

    if (field_of(status, "State").find_first_of("SDT") == 0) {
      encode_switch_out({.pid = pid, .tid = tid, .time_ns = time_ns}, out);
    }
  }
}

// `START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH`
std::optional<MmapRecord> parse_maps_line(std::string_view line) {
  MmapRecord mmap = {.cpu_mode = PERF_RECORD_MISC_USER};
  mmap.range.start = {take_number(line, '-', 16)};
  mmap.range.end = {take_number(line, ' ', 16)};
  mmap.is_executable = take_until(line, ' ').find('x') != std::string_view::npos;
  mmap.offset = {take_number(line, ' ', 16)};

  const uint64_t major = take_number(line, ':', 16);
  mmap.device = makedev(major, take_number(line, ' ', 16));
  mmap.inode = take_number(line, ' ', 10);

  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  mmap.path = line.empty() ? "//anon" : line;
  return mmap.range.start < mmap.range.end ? std::optional(mmap) : std::nullopt;
}

uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace hotlens::record

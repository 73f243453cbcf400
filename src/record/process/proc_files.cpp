#include "record/process/proc_files.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "support/error.h"
#include "support/file.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

std::vector<int32_t> numbers_in(const std::string& directory) {
  std::vector<int32_t> numbers;
  for (const std::string& name : names_in(directory)) {
    if (const auto number = parse_integer<int32_t>(name)) {
      numbers.push_back(*number);
    }
  }

  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace

std::vector<std::string> names_in(const std::string& directory) {
  std::vector<std::string> names;
  std::error_code error;

  for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  return names;
}

std::vector<int32_t> all_processes() {
  return numbers_in("/proc");
}

std::vector<int32_t> threads_of(int32_t pid) {
  return numbers_in(fmt::format("/proc/{}/task", pid));
}

std::optional<int32_t> process_of_thread(int32_t tid) {
  return number_in_status(tid, "Tgid");
}

std::optional<int64_t> kernel_setting(std::string_view name) {
  return parse_integer<int64_t>(trim(read_proc_file(fmt::format("/proc/sys/kernel/{}", name))));
}

std::vector<int> parse_cpu_ranges(std::string_view text) {
  std::vector<int> cpus;

  for (text = trim(text); !text.empty();) {
    std::string_view range = take_until(text, ',');
    const auto first = parse_integer<uint16_t>(take_until(range, '-'));
    const auto last = range.empty() ? first : parse_integer<uint16_t>(range);

    for (int cpu = first.value_or(0); first && last && cpu <= *last; ++cpu) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

std::vector<int> online_cpus() {
  std::vector<int> cpus = parse_cpu_ranges(read_proc_file("/sys/devices/system/cpu/online"));

  // Some sandboxes have no /sys.
  if (cpus.empty()) {
    cpus.resize(sysconf(_SC_NPROCESSORS_ONLN));
    std::iota(cpus.begin(), cpus.end(), 0);
  }
  return cpus;
}

}  // namespace hotlens::record

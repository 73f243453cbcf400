#include "record/writing/header_sections.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "core/perf/extensions.h"
#include "record/process/proc_files.h"
#include "record/writing/byte_builder.h"
#include "support/file.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

void add_string(std::string_view text, ByteBuilder& out) {
  constexpr size_t alignment = 4;

  out.add<uint32_t>(text.size() + alignment - text.size() % alignment);
  out.add_c_string(text, alignment);
}

std::string string_section(std::string_view text) {
  ByteBuilder out;
  add_string(text, out);
  return out.take();
}

// The whole file is slow to read on a large machine.
std::string cpu_description() {
  const auto file = File::open_regular("/proc/cpuinfo");
  return file ? std::string(field_of(file->read_up_to(1024), "model name")) : "";
}

std::string cpu_count_section() {
  ByteBuilder out;
  out.add<uint32_t>(std::max<long>(sysconf(_SC_NPROCESSORS_CONF), online_cpus().back() + 1));
  out.add<uint32_t>(online_cpus().size());
  return out.take();
}

std::string command_line_section() {
  const std::string words = read_proc_file("/proc/self/cmdline");

  ByteBuilder out;
  out.add<uint32_t>(std::ranges::count(words, '\0'));
  for (std::string_view rest = words; !rest.empty();) {
    add_string(take_until(rest, '\0'), out);
  }
  return out.take();
}

// One moment on the wall clock and on that of the samples.
std::string clock_section() {
  constexpr uint32_t version = 1;

  ByteBuilder out;
  out.add<uint32_t>(version);
  out.add<uint32_t>(CLOCK_MONOTONIC);
  for (const clockid_t clock : {CLOCK_REALTIME, CLOCK_MONOTONIC}) {
    timespec now = {};
    clock_gettime(clock, &now);
    out.add<uint64_t>(now.tv_sec * 1'000'000'000 + now.tv_nsec);
  }
  return out.take();
}

std::string event_section(const std::vector<StoredEvent>& events) {
  ByteBuilder out;
  out.add<uint32_t>(events.size());
  out.add<uint32_t>(PERF_ATTR_SIZE_VER7);

  for (const StoredEvent& event : events) {
    out.add_text(attribute_bytes(event.attribute));
    out.add<uint32_t>(1);
    add_string(event.name, out);
    out.add<uint64_t>(event.id);
  }
  return out.take();
}

}  // namespace

HeaderSections describe_recording(const std::vector<StoredEvent>& events) {
  utsname system = {};
  uname(&system);

  return {
      {perf::feature_hostname, string_section(system.nodename)},
      {perf::feature_os_release, string_section(system.release)},
      {perf::feature_version, string_section(std::string(perf::recorder_name) + HOTLENS_VERSION)},
      {perf::feature_architecture, string_section(system.machine)},
      {perf::feature_cpu_count, cpu_count_section()},
      {perf::feature_cpu_description, string_section(cpu_description())},
      {perf::feature_command_line, command_line_section()},
      {perf::feature_event_description, event_section(events)},
      {perf::feature_clock_data, clock_section()},
  };
}

std::string_view attribute_bytes(const perf_event_attr& attribute) {
  static_assert(sizeof attribute >= PERF_ATTR_SIZE_VER7);
  return {reinterpret_cast<const char*>(&attribute), PERF_ATTR_SIZE_VER7};
}

}  // namespace hotlens::record

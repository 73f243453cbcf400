#include "agent/hotspot/stub_names.h"

#include "agent/hotspot/flags.h"
#include "agent/hotspot/frame_layout.h"

namespace hotlens::agent {
namespace {

// From JDK 21 on, a compiler thread may be generating a stub while JVMTI lists them. Its end is
// still null then, and JVMTI cuts the distance to that to a signed 32-bit size.
bool is_unfinished(RuntimeRange range) {
  return range.end <= range.start || static_cast<uint32_t>(range.end.value) == 0;
}

}  // namespace

bool holds_many_stubs(std::string_view blob_name) {
  return blob_name.starts_with("StubRoutines") || blob_name == "vtable chunks" ||
         blob_name == "MethodHandles adapters";
}

void StubNames::add(std::string_view name, RuntimeRange range) {
  if (holds_many_stubs(name) || name == "Interpreter" || is_unfinished(range)) {
    return;
  }

  // Each adapter's name goes on with its signature and address.
  if (name.starts_with("I2C/C2I")) {
    name = "I2C/C2I adapters";
  }

  const std::lock_guard lock(mutex_);
  by_start_.erase(by_start_.lower_bound(range.start), by_start_.lower_bound(range.end));
  by_start_[range.start] = {range, std::string(name)};
}

void StubNames::add_codelets(const Layout& layout) {
  const uint64_t queue = layout.interpreter.queue.read();
  const uint64_t start = layout.interpreter.start.of(queue);
  const uint64_t end = start + layout.interpreter.used_size.of<uint32_t>(queue);
  const uint64_t alignment =
      read_number_flag(layout, "CodeEntryAlignment").value_or(is_x86 ? 32 : 64);

  for (uint64_t codelet = start; codelet < end;) {
    const uint64_t next = codelet + layout.codelet.size.of<uint32_t>(codelet);
    const char* name = layout.codelet.name.of<const char*>(codelet);
    if (next == codelet) {
      return;
    }

    const uint64_t header_end = codelet + layout.codelet.header_size.value();
    const uint64_t code = (header_end + alignment - 1) / alignment * alignment;
    add(name != nullptr ? name : "codelet", {{std::min(code, next)}, {next}});
    codelet = next;
  }
}

Stub StubNames::at(RuntimeAddress address) const {
  const std::lock_guard lock(mutex_);
  const auto after = by_start_.upper_bound(address);
  const Stub* before = after != by_start_.begin() ? &std::prev(after)->second : nullptr;

  if (before != nullptr && before->range.contains(address)) {
    return *before;
  }
  return {{before != nullptr ? before->range.end : RuntimeAddress(),
           after != by_start_.end() ? after->first : RuntimeAddress{UINT64_MAX}}};
}

std::string StubNames::find(std::string_view blob_name, RuntimeAddress address) const {
  const std::string name = holds_many_stubs(blob_name) ? at(address).name : "";
  return name.empty() ? std::string(blob_name) : name;
}

}  // namespace hotlens::agent

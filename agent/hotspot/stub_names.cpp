#include "agent/hotspot/stub_names.h"

namespace hotlens::agent {
namespace {

bool holds_many_stubs(std::string_view blob_name) {
  return blob_name.starts_with("StubRoutines") || blob_name == "vtable chunks" ||
         blob_name == "MethodHandles adapters";
}

}  // namespace

void StubNames::add(std::string_view name, RuntimeRange range) {
  // Adapters are most of what the JVM reports, and each is a blob of its own.
  if (!holds_many_stubs(name) && !name.starts_with("I2C/C2I") && range.size() != 0) {
    const std::lock_guard lock(mutex_);
    by_start_[range.start] = {range.end, std::string(name)};
  }
}

std::string StubNames::find(std::string_view blob_name, RuntimeAddress address) const {
  const std::lock_guard lock(mutex_);
  const auto after = by_start_.upper_bound(address);

  const bool is_known = holds_many_stubs(blob_name) && after != by_start_.begin() &&
                        address < std::prev(after)->second.end;
  return is_known ? std::prev(after)->second.name : std::string(blob_name);
}

}  // namespace hotlens::agent

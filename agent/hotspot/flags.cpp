#include "agent/hotspot/flags.h"

namespace hotlens::agent {
namespace {

// JVMFlag::VALUE_ORIGIN_MASK. The origin of a default value is zero.
constexpr uint32_t origin_mask = 0xf;

uint64_t find_flag(const Layout& layout, std::string_view name) {
  for (uint64_t index = 0; index < layout.flag.count.read(); ++index) {
    const uint64_t flag = layout.flag.table.read() + index * layout.flag.size.value();
    const char* its_name = layout.flag.name.of<const char*>(flag);

    if (its_name != nullptr && its_name == name) {
      return flag;
    }
  }
  return 0;
}

}  // namespace

std::optional<bool> read_flag(const Layout& layout, std::string_view name) {
  const uint64_t flag = find_flag(layout, name);
  return flag != 0 ? std::optional(*layout.flag.address.of<bool*>(flag)) : std::nullopt;
}

std::optional<uint32_t> read_number_flag(const Layout& layout, std::string_view name) {
  const uint64_t flag = find_flag(layout, name);
  return flag != 0 ? std::optional(peek<uint32_t>(layout.flag.address.of(flag))) : std::nullopt;
}

void set_flag(const Layout& layout, std::string_view name, bool value) {
  const uint64_t flag = find_flag(layout, name);
  if (flag != 0 && (layout.flag.origin.of<uint32_t>(flag) & origin_mask) == 0) {
    *layout.flag.address.of<bool*>(flag) = value;
  }
}

}  // namespace hotlens::agent

#include "sources/perf_data/origin.h"

#include "core/perf/user_registers.h"
#include "symbols/running_kernel.h"

namespace hotlens::perf_data {

void OriginProbe::probe(const MmapRecord& record) {
  // The program itself may have been rebuilt since, unlike the dynamic linker that follows it.
  const auto status = record.inode != 0 ? file_status(std::string(record.path)) : std::nullopt;
  found_same_file_ = status && status->device == record.device && status->inode == record.inode;
  has_probed_ = found_same_file_ || record.path == "[vdso]";
}

Origin OriginProbe::conclude(const Metadata& metadata,
                             const std::optional<FileStatus>& recording) const {
  Origin origin;
  origin.os_release = metadata.os_release;
  origin.is_this_host = found_same_file_ || metadata.hostname == running_kernel::hostname();

  if (recording) {
    origin.started = recording->created;
    origin.ended = recording->modified;
  }

  const bool is_same_release =
      metadata.os_release.empty() || metadata.os_release == running_kernel::release();
  const bool is_recent = !origin.ended || *origin.ended >= running_kernel::boot_time();
  origin.is_this_boot = origin.is_this_host && is_same_release && is_recent;
  return origin;
}

void describe_clock(const Header& header, uint64_t early_time_ns, Origin& origin) {
  if (header.events().empty()) {
    return;
  }

  const perf_event_attr& attribute = header.events()[0].attribute;
  origin.has_timestamps =
      (attribute.sample_type & PERF_SAMPLE_TIME) != 0 && attribute.sample_id_all;
  origin.early_time_ns = early_time_ns;
  origin.last_time_ns = header.end_ns().value_or(0);
  origin.clock = attribute.use_clockid ? std::optional(attribute.clockid) : std::nullopt;
}

Architecture recorded_architecture(const Header& header, const Origin& origin) {
  if (!header.metadata().architecture.empty()) {
    return architecture_from_name(header.metadata().architecture);
  }

  for (size_t index = 0; index < header.events().size(); ++index) {
    const uint64_t mask = header.events()[index].attribute.sample_regs_user;
    if (const auto architecture = perf::architecture_from_register_mask(mask)) {
      return *architecture;
    }
  }
  return origin.is_this_host ? host_architecture : Architecture::other;
}

}  // namespace hotlens::perf_data

#include "symbols/recording_times.h"

#include "symbols/running_kernel.h"

namespace hotlens {
namespace {

using std::chrono::nanoseconds;

// File times advance by the kernel's tick, and a time server adjusts the wall clock's pace.
constexpr std::chrono::milliseconds tick(10);
constexpr int drift_divisor = 1000;

// perf reads the build ids right after its last sample.
constexpr std::chrono::seconds finishing_time(1);

struct Estimate {
  WallTime earliest;
  WallTime latest;
};

std::optional<Estimate> wall_time_of(uint64_t time_ns, const Origin& origin) {
  if (!origin.is_this_boot || !origin.has_timestamps || time_ns == 0) {
    return std::nullopt;
  }

  const auto now = running_kernel::read_clock(origin.clock);
  if (!now || time_ns > now->time_ns) {
    return std::nullopt;
  }

  const nanoseconds age(now->time_ns - time_ns);
  const nanoseconds margin = tick + age / drift_divisor;

  // The kernel's clocks stand still while the machine sleeps.
  return Estimate{now->wall_time - age - margin - running_kernel::time_asleep(),
                  now->wall_time - age + margin};
}

// Mappings that existed before the recording have no time of their own.
uint64_t time_of_mapping(const Code& code, const Origin& origin) {
  return code.mapped_time_ns != 0 ? code.mapped_time_ns : origin.early_time_ns;
}

}  // namespace

bool is_after_mapping(WallTime time, const Code& code, const Origin& origin) {
  if (origin.ended && time > *origin.ended) {
    return true;
  }

  // Reading perf's clock takes a while, and most files are older than any timestamp.
  const bool is_old = time < running_kernel::boot_time();
  const auto mapped = is_old ? std::nullopt : wall_time_of(time_of_mapping(code, origin), origin);
  return mapped && time > mapped->latest;
}

bool is_before_mapping(WallTime time, const Code& code, const Origin& origin) {
  const auto mapped = wall_time_of(code.mapped_time_ns, origin);
  return mapped && time < mapped->earliest;
}

bool is_during_recording(WallTime time, const Code& code, const Origin& origin) {
  if (!origin.ended || time > *origin.ended) {
    return false;
  }

  const auto mapped = wall_time_of(time_of_mapping(code, origin), origin);
  if (!mapped) {
    return origin.started && time >= *origin.started;
  }

  const auto last_sample = wall_time_of(origin.last_time_ns, origin);
  const bool is_copy = origin.started && *origin.started > mapped->latest;
  return time > mapped->latest &&
         !(is_copy && last_sample && time > last_sample->latest + finishing_time);
}

}  // namespace hotlens

#include "agent/events/sample_distance.h"

#include <cmath>

#include "agent/storage/entries.h"

namespace hotlens::agent {
namespace {

constexpr int first_mended_release = 25;

bool has_symbol(const Module& module, std::string_view part) {
  return as_text(module.file().section_bytes(".strtab")).find(part) != std::string_view::npos;
}

// An update of an older release may have got the new sampler, which lacks this function.
bool is_known_to_be_mended(const Module& jvm) {
  return jvm.file().find_section(".symtab") != nullptr &&
         !has_symbol(jvm, "17ThreadHeapSampler18check_for_sampling");
}

uint64_t& word_at(uint64_t address) {
  return *reinterpret_cast<uint64_t*>(address);
}

}  // namespace

bool SampleDistance::start(const Jvm& jvm, uint64_t interval_bytes) {
  if (jvm.jvmti_version() >= first_mended_release || jvm.library == nullptr ||
      is_known_to_be_mended(*jvm.library)) {
    return true;
  }

  const VmStructs structs = VmStructs::read(*jvm.library);
  const auto allocated = structs.find("Thread::_allocated_bytes");
  const auto buffer = structs.find("Thread::_tlab");
  const auto limit = structs.find("ThreadLocalAllocBuffer::_refill_waste_limit");
  const auto refills = structs.find("ThreadLocalAllocBuffer::_number_of_refills");
  const auto top = structs.find("ThreadLocalAllocBuffer::_top");
  const auto end = structs.find("ThreadLocalAllocBuffer::_end");
  if (!allocated && !buffer) {
    return true;  // It is not HotSpot.
  }
  if (!allocated || !buffer || !top || !end || !limit || refills != *limit + 24) {
    return false;
  }

  // No table has the two counts, but it has their neighbours.
  interval_bytes_ = static_cast<double>(interval_bytes);
  allocated_bytes_ = *allocated;
  bytes_until_sample_ = *allocated + 8;
  bytes_since_sample_point_ = *buffer + *refills - 8;
  top_ = *buffer + *top;
  end_ = *buffer + *end;
  forgets_sample_point_ = has_symbol(*jvm.library, "14set_sample_endEv");

  auto tracer =
      AllocTracer::start(*jvm.library, [this](const SlowAllocation& slow) { mend(slow); });
  if (!tracer) {
    return false;
  }

  tracer_ = std::move(*tracer);
  return true;
}

void SampleDistance::mend(const SlowAllocation& allocation) const {
  const uint64_t thread = allocation.thread;
  word_at(thread + bytes_until_sample_) = draw(thread, allocation.object);
  word_at(thread + bytes_since_sample_point_) = 0;
  if (!forgets_sample_point_ || !allocation.is_outside) {
    return;
  }

  // A sample point is a false end of the buffer. With this count, the JVM samples the object there.
  const uint64_t point = word_at(thread + top_) + draw(thread, allocation.object + 1) / 8 * 8;
  if (point < word_at(thread + end_)) {
    word_at(thread + end_) = point;
    word_at(thread + bytes_since_sample_point_) = uint64_t{1} << 62;
  }
}

void SampleDistance::after_sample(const Jvm& jvm, uint64_t object) const {
  if (const uint64_t thread = tracer_ && jvm.vm_threads ? jvm.vm_threads->current() : 0) {
    word_at(thread + bytes_until_sample_) = draw(thread, object + 2);
  }
}

uint64_t SampleDistance::draw(uint64_t thread, uint64_t salt) const {
  // These never repeat together, so their hash serves as a random number that needs no state.
  const std::array<uint64_t, 3> seed = {word_at(thread + allocated_bytes_), salt, thread};
  const double uniform = std::ldexp((hash_of(bytes_of<uint64_t>(seed)) >> 11) + 1, -53);
  return 1 + static_cast<uint64_t>(-std::log(uniform) * interval_bytes_);
}

}  // namespace hotlens::agent

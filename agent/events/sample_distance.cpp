#include "agent/events/sample_distance.h"

#include <cmath>

#include "agent/storage/entries.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

constexpr int first_release_of_new_sampler = 25;

// The words of a ThreadHeapSampler. The old one has only the first, and counts it down.
enum SamplerWord : uint8_t { distance, top_at_sample, bytes_in_buffers, bytes_outside };

bool has_symbol(const Module& module, std::string_view part) {
  return as_text(module.file().section_bytes(".strtab")).find(part) != std::string_view::npos;
}

// An update of an older release may have got it too. It lacks this function.
bool has_new_sampler(const Jvm& jvm) {
  return jvm.jvmti_version() >= first_release_of_new_sampler ||
         (jvm.library->file().find_section(".symtab") != nullptr &&
          !has_symbol(*jvm.library, "17ThreadHeapSampler18check_for_sampling"));
}

uint64_t& word_at(uint64_t address) {
  return *reinterpret_cast<uint64_t*>(address);
}

}  // namespace

uint64_t& SampleDistance::sampler_word(uint64_t thread, size_t index) const {
  return word_at(thread + fields_.allocated_bytes.value() + 8 * (1 + index));
}

uint64_t& SampleDistance::bytes_since_sample_point(uint64_t thread) const {
  return word_at(thread + fields_.number_of_refills.value() - 8);
}

bool SampleDistance::start(const Jvm& jvm, JNIEnv* jni, uint64_t interval_bytes) {
  const auto fields = AllocationFields::find(jvm.read_structs());
  if (!fields) {
    return !jvm.layout;  // Only HotSpot needs it.
  }

  interval_bytes_ = static_cast<double>(interval_bytes);
  fields_ = *fields;
  if (!has_new_sampler(jvm)) {
    return start_tracer(jvm);
  }

  install_fault_guard();
  jvm.java_threads->for_each(jni, [&](jthread thread) { restart(*jvm.java_threads, jni, thread); });
  return true;
}

void SampleDistance::restart(const JavaThreads& threads, JNIEnv* jni, jthread java_thread) const {
  const uint64_t thread = threads.vm_thread_of(jni, java_thread);
  uint64_t old_distance = 0;
  std::optional<uint64_t> new_distance;

  run_guarded([&] {
    const uint64_t top = fields_.top.of(thread);
    const uint64_t earlier_top = sampler_word(thread, top_at_sample);
    old_distance = sampler_word(thread, distance);

    // Otherwise the words are others than they seem, or the thread is taking a new buffer.
    if (fields_.start.of(thread) <= earlier_top && earlier_top <= top) {
      new_distance = sampler_word(thread, bytes_in_buffers) + sampler_word(thread, bytes_outside) +
                     top - earlier_top + draw(thread, now_ns());
    }
  });

  // The thread may end at any moment. Whoever gets its memory will not have this value there.
  if (new_distance && threads.vm_thread_of(jni, java_thread) == thread) {
    run_guarded([&] {
      std::atomic_ref(sampler_word(thread, distance))
          .compare_exchange_strong(old_distance, *new_distance);
    });
  }
}

bool SampleDistance::start_tracer(const Jvm& jvm) {
  if (!fields_.refill_waste_limit.exists() ||
      fields_.number_of_refills.value() != fields_.refill_waste_limit.value() + 24) {
    return false;
  }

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
  sampler_word(thread, distance) = draw(thread, allocation.object);
  bytes_since_sample_point(thread) = 0;
  if (!forgets_sample_point_ || !allocation.is_outside) {
    return;
  }

  // A sample point is a false end of the buffer. With this count, the JVM samples the object there.
  const uint64_t point = fields_.top.of(thread) + draw(thread, allocation.object + 1) / 8 * 8;
  if (point < fields_.end.of(thread)) {
    word_at(thread + fields_.end.value()) = point;
    bytes_since_sample_point(thread) = uint64_t{1} << 62;
  }
}

void SampleDistance::after_sample(const Jvm& jvm, uint64_t object) const {
  if (const uint64_t thread = tracer_ && jvm.vm_threads ? jvm.vm_threads->current() : 0) {
    sampler_word(thread, distance) = draw(thread, object + 2);
  }
}

uint64_t SampleDistance::draw(uint64_t thread, uint64_t salt) const {
  // These never repeat together, so their hash serves as a random number that needs no state.
  const std::array<uint64_t, 3> seed = {fields_.allocated_bytes.of(thread), salt, thread};
  const double uniform = std::ldexp((hash_of(bytes_of<uint64_t>(seed)) >> 11) + 1, -53);
  return 1 + static_cast<uint64_t>(-std::log(uniform) * interval_bytes_);
}

}  // namespace hotlens::agent

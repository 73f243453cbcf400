// The recorder's main loop: it sleeps until a buffer wants emptying, and does nothing slow.
#pragma once

#include "record/events/event_set.h"
#include "record/process/target.h"
#include "record/writing_thread.h"

namespace hotlens::record {

class Collector {
 public:
  // Also asks the scheduler to let the calling thread run as soon as it wakes.
  Collector(RingBuffers& buffers, const perf_data::EventTable& events, const StackTops& tops,
            WritingThread& writing);

  // Returns false if the target ended, or writing failed, before the deadline.
  bool collect_until(Clock::time_point deadline, Target& target);

  // Hands over what the buffers hold now, after some records of the recorder's own.
  void collect(Bytes own_records = {});

 private:
  void drain(ByteBuilder& out);

  RingBuffers& buffers_;
  const perf_data::EventTable& events_;
  const StackTops& tops_;
  WritingThread& writing_;
};

}  // namespace hotlens::record

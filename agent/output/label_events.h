// Says which labels the samples of a chunk carry. Readers of the standard types would stumble over
// a further field, so an event of its own comes before the samples that it applies to.
#pragma once

#include "agent/storage/sample_log.h"
#include "core/jfr/encoder.h"

namespace hotlens::agent {

// For one batch of events, which begins and ends without labels.
class LabelEvents {
 public:
  // Call right before the sample's event is put.
  void announce(const Sample& sample, jfr::Encoder& events);
  void finish(uint64_t time_ns, jfr::Encoder& events) { announce({.time_ns = time_ns}, events); }

 private:
  EntryId announced_ = 0;
  jfr::Encoder body_;
};

// The text of a hotlens.types.Label.
void put_label(jfr::Encoder& out, Bytes entry);

}  // namespace hotlens::agent

// Finds the frames of generated code that its frame pointer would skip, from the instructions in a
// process that is still running. A jitdump cannot tell that early: runtimes buffer what they write.
#pragma once

#include <vector>

#include "core/addresses.h"
#include "core/unwind/unwind_rule.h"
#include "model/code.h"

namespace hotlens::perf_data {

class LiveCode {
 public:
  // For the next walk. With zero, it gives no rule.
  void begin_walk(int32_t pid) {
    pid_ = pid;
    has_given_rule_ = false;
  }

  bool has_given_rule() const { return has_given_rule_; }

  // Null if the frame pointer is to be followed. It lasts until the next call.
  const UnwindRule* rule_at(RuntimeAddress address, LocationId location);

 private:
  int32_t pid_ = 0;
  bool has_given_rule_ = false;
  UnwindRule rule_;

  // Rules are not kept, since other code may take the place.
  std::vector<bool> has_no_rule_;
};

}  // namespace hotlens::perf_data

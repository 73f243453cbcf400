// Makes events of the columns of values that a pprof file has.
#pragma once

#include <optional>

#include "model/profile.h"
#include "sources/pprof/document.h"

namespace hotlens::pprof {

struct EventColumns {
  Event event;
  size_t weight = 0;
  std::optional<size_t> count;
  uint64_t scale = 1;  // From the column's unit to the event's.
};

// The file's default comes first.
std::vector<EventColumns> find_events(const Document& document);

}  // namespace hotlens::pprof

// Call chains that are not in the field for them: those that the kernel defers until a thread
// returns to user space, and those that `perf record --off-cpu` puts in a sample's raw data.
#pragma once

#include <optional>

#include "core/perf/sample_record.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

// An event whose samples hold nothing but such a chain.
const perf_event_attr& user_chain_event();

// If the user's part of the sample's chain is deferred, the number by which it will be known.
std::optional<uint64_t> deferral_cookie(const perf::SampleRecord& sample);

// Makes a sample of user_chain_event() from a PERF_RECORD_CALLCHAIN_DEFERRED. Returns its cookie.
uint64_t parse_deferred_chain(const RawRecord& record, perf::SampleRecord& sample);

// The same from a sample of perf's off-CPU event that has raw data. It gets the thread that waited,
// and how long.
perf::SampleRecord parse_raw_wait(const perf_event_attr& attribute, const RawRecord& record);

}  // namespace hotlens::perf_data

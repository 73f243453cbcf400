// The recorded machine as it changes over time: its processes, their mappings and its kernel.
#pragma once

#include "sources/perf_data/code_table.h"
#include "sources/perf_data/process_table.h"

namespace hotlens::perf_data {

// The code that a sample's addresses refer to.
struct AddressSpaces {
  AddressSpace user;
  AddressSpace kernel;
  AddressSpace generated;  // The blobs in the user's memory that has no file.
};

class Machine {
 public:
  Machine(const Header& header, SearchContext context, Profile& profile)
      : codes_(header, std::move(context)), processes_(profile.processes, profile.threads) {}

  // Whether apply() has a use for this type of record.
  static bool is_changed_by(uint32_t record_type);

  // Records must come in time order.
  void apply(const RawRecord& record, uint64_t time_ns);

  // For those that the header has got since their code was mapped. Returns whether there were any.
  bool apply_late_build_ids();

  ProcessTable& processes() { return processes_; }
  CodeTable& codes() { return codes_; }

 private:
  void map(MmapRecord record, uint64_t time_ns);

  CodeTable codes_;
  ProcessTable processes_;
};

}  // namespace hotlens::perf_data

// What a chunk says about its process, its producer, the settings and the losses.
#pragma once

#include <map>
#include <string>

#include "model/profile.h"
#include "sources/jfr/chunk.h"

namespace hotlens::jfr {

// Our agent's list of live objects or of unfreed memory. The times are ticks.
struct HeldList {
  uint64_t time = 0;   // That of all its items.
  uint64_t since = 0;  // The start of the recording, which may lie in an earlier file.
  uint64_t untested_bytes = 0;
};

struct ChunkFacts {
  JvmRecorder producer = JvmRecorder::jdk;
  int32_t pid = -1;
  Metadata metadata;

  // By the name of the event type, then of the setting. Our agent's are spelt as async-profiler's.
  std::map<std::pair<std::string, std::string>, std::string> settings;

  // The last whole one of each event.
  std::map<std::string, HeldList, std::less<>> lists;

  std::map<std::string, uint64_t> counters;
  uint64_t lost = 0;
  uint64_t dropped_bytes = 0;

  bool is_safepoint_biased = false;
  bool is_user_only = false;
  bool is_attached = false;

  // Empty if it is not set.
  std::string_view setting(std::string_view type_name, std::string_view name) const;
};

ChunkFacts read_facts(const Chunk& chunk);

}  // namespace hotlens::jfr

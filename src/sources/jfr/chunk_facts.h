// What a chunk says about its process, its producer, the settings and the losses.
#pragma once

#include <map>
#include <string>

#include "model/profile.h"
#include "sources/jfr/chunk.h"

namespace hotlens::jfr {

struct ChunkFacts {
  JvmRecorder producer = JvmRecorder::jdk;
  int32_t pid = -1;
  Metadata metadata;

  // By the name of the event type, then of the setting. Our agent's are spelt as async-profiler's.
  std::map<std::pair<std::string, std::string>, std::string> settings;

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

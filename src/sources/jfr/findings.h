// Gathers what the chunks say about the recording, and what is wrong with them, for the user.
#pragma once

#include "sources/jfr/chunk_facts.h"

namespace hotlens::jfr {

struct ChunkSource {
  std::string_view file_name;
  ChunkPlace place;
  std::optional<int32_t> outer_pid;
  bool is_one_of_many = false;
};

class Findings {
 public:
  explicit Findings(Profile& profile) : profile_(profile) {}

  void note_facts(const ChunkFacts& facts, bool has_samples);
  void note_stray_bytes(std::string_view file_name, uint64_t count);
  void note_unreadable(const ChunkSource& source, std::string_view cause);

  // `lost` samples are in the chunk, but their stacks were in the part that is missing.
  void note_cut(const ChunkSource& source, uint64_t kept, uint64_t lost);

  void finish();

 private:
  void warn(std::string text);

  Profile& profile_;
  ChunkFacts all_;
  bool has_samples_ = false;
  uint64_t warnings_ = 0;
};

}  // namespace hotlens::jfr

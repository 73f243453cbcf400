// The strings, mappings, functions and locations of a pprof file that is being written.
#pragma once

#include <map>
#include <protozero/pbf_builder.hpp>

#include "exchange/frame_stacks.h"
#include "sources/pprof/schema.h"

namespace hotlens::pprof {

using ProfileMessage = protozero::pbf_builder<ProfileField>;

// Strings are numbered on first use, so the tables are written last.
class Tables {
 public:
  Tables(const Selection& selection, const FrameStacks& stacks, bool has_full_names);

  // The text is made safe to print, which also makes it the UTF-8 that protobuf asks for.
  uint64_t string(std::string_view text);

  // Appends the ids of a stack's locations, from the leaf on.
  void list_locations(FrameStacks::Node leaf, std::vector<uint32_t>& ids) const;

  void write(ProfileMessage& profile);

 private:
  // A node's location, which takes in the frames above it that it is inlined into.
  struct Step {
    uint32_t run = 0;
    FrameStacks::Node caller = 0;
  };

  struct Mapping {
    uint64_t id = 0;
    RuntimeRange range;
    FileOffset offset;
  };

  void number_locations();
  void number_namesakes();
  void plan_mappings(ProfileMessage& message);
  void write_mapping(const Code& code, const Mapping& mapping, ProfileMessage& profile);
  void write_location(PrefixTree::Node run, ProfileMessage& profile);
  void write_function(size_t index, ProfileMessage& profile);
  uint64_t function_id(Key row, SourceFileId file);

  const Selection& selection_;
  const FrameStacks& stacks_;
  bool has_full_names_;

  HashMap<std::string, uint64_t> string_ids_;
  std::vector<std::string> strings_;

  // Sites of one location, from the outside in. A root stands for that of the stacks.
  PrefixTree runs_{stack_end_count};
  std::vector<Step> steps_;
  std::vector<uint32_t> location_ids_;  // By run. Zero if it is only a part of others.
  std::vector<PrefixTree::Node> used_runs_;

  std::map<CodeId, Mapping> mappings_;
  std::vector<uint32_t> start_lines_;  // By row.
  HashMap<uint64_t, uint64_t> function_ids_;
  std::vector<std::pair<Key, SourceFileId>> functions_;
};

}  // namespace hotlens::pprof

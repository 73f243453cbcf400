// Turns the locations of a pprof file into the profile's.
#pragma once

#include "sources/code_builder.h"
#include "sources/pprof/document.h"

namespace hotlens::pprof {

class Locations {
 public:
  struct Entry {
    LocationId as_leaf = 0;
    LocationId as_caller = 0;
    StackEnd marked_end = StackEnd::complete;  // If it is the frame `[incomplete: REASON]`.
    uint16_t frame_count = 1;
  };

  Locations(const Document& document, const SearchOptions& search, LoadedProfile& loaded);

  const Entry& operator[](uint64_t id) const {
    return entries_[document_.find(document_.locations, id, "location")];
  }

  LocationId unknown() { return codes_.locate_unknown(); }
  void finish() { codes_.finish(); }

 private:
  struct Mapping {
    Code code;  // As a file.
    CodeId named_code = 0;
    bool has_functions = false;
  };

  Entry read(Message location);
  Entry locate_address(const Mapping& mapping, uint64_t address);
  Mapping& mapping_of(uint64_t id);
  uint32_t function_of(uint64_t id, CodeId code);
  uint32_t number_namesake(const RecordedFunction& function, CodeId code, uint64_t start_line);

  const Document& document_;
  std::shared_ptr<const SearchContext> context_;
  Profile& profile_;
  CodeBuilder codes_;

  std::vector<Entry> entries_;
  std::map<uint64_t, Mapping> mappings_;
  HashMap<CodeId, CodeId> file_codes_;     // By named code.
  HashMap<uint64_t, uint32_t> functions_;  // By code and index.
  HashMap<std::string, uint32_t> namesakes_;
  HashMap<uint64_t, StackEnd> marks_;  // By code and function.
};

}  // namespace hotlens::pprof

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

  struct Name {
    CodeId code = 0;
    std::string_view name;
    std::string_view system_name;

    size_t hash() const { return Hash()(name.empty() ? system_name : name) + code; }
    friend bool operator==(const Name& left, const Name& right) = default;
  };

  // The functions of one name. Most names have only one, which is in no map.
  struct Namesakes {
    std::string_view first_file;
    uint64_t first_start_line = 0;
    uint32_t count = 1;
  };

  Entry read(Message location);
  Entry locate_address(const Mapping& mapping, uint64_t address);
  Mapping& mapping_of(uint64_t id);
  uint32_t function_of(uint64_t id, CodeId code);
  uint32_t number_namesake(const Name& name, std::string_view file, uint64_t start_line);

  const Document& document_;
  std::shared_ptr<const SearchContext> context_;
  Profile& profile_;
  CodeBuilder codes_;

  std::vector<Entry> entries_;
  std::map<uint64_t, Mapping> mappings_;
  HashMap<CodeId, CodeId> file_codes_;     // By named code.
  HashMap<uint64_t, uint32_t> functions_;  // By code and index.
  HashMap<Name, uint32_t> name_ids_;
  std::vector<Namesakes> namesakes_;  // By the id of the name, as the next two.
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> by_start_line_;
  std::map<std::pair<uint32_t, std::string_view>, uint32_t> by_file_;
  HashMap<uint64_t, StackEnd> marks_;  // By code and function.
};

}  // namespace hotlens::pprof

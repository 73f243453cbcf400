// Gives each distinct piece of mapped code one number and one Module, however many processes map
// it.
#pragma once

#include <map>
#include <tuple>

#include "sources/perf_data/address_space.h"
#include "sources/perf_data/header.h"
#include "sources/perf_data/task_records.h"
#include "symbols/module.h"

namespace hotlens::perf_data {

class CodeTable {
 public:
  static constexpr CodeId unmapped_code = 0;

  CodeTable(const Header& header, SearchContext context);

  const Modules& modules() const { return modules_; }

  // What an executable mapping of a process stands for.
  Mapping user_mapping(const MmapRecord& record);

  // The kernel's addresses are the same for all processes.
  void map_in_kernel(const MmapRecord& record);
  void map_in_kernel(const KernelSymbolRecord& record);
  const AddressSpace& kernel_space();

  // `distinction` keeps apart code that has the same path and no other identity.
  Mapping mapping_of(Code code, uint64_t distinction);

  // Stands where no code is known, with one function of this name.
  Mapping placeholder(std::string name);

  // Replaces the modules whose build id the header has got since. Returns whether there were any.
  bool apply_late_build_ids();

 private:
  using Key = std::tuple<CodeKind, std::string, std::string, uint64_t, uint64_t>;

  std::unique_ptr<const Module> make_module(Code code);
  uint64_t generation_of(const MmapRecord& record) const;
  void find_build_id(Code& code) const;
  void map_kernel_image(const MmapRecord& record);

  const Header& header_;
  std::shared_ptr<const SearchContext> context_;
  std::shared_ptr<const KernelSymbols> kernel_symbols_;
  Modules modules_;
  std::map<Key, CodeId> ids_;
  AddressSpace kernel_space_;
};

}  // namespace hotlens::perf_data

// Brings the code of several recordings together, so that one build is one module.
#pragma once

#include "sources/code_builder.h"

namespace hotlens {

class CodeMerger {
 public:
  explicit CodeMerger(LoadedProfile& merged) : merged_(merged), builder_(merged) {}

  // The merged location for each of the part's, which must be finished.
  std::vector<LocationId> add(const LoadedProfile& part);

  void finish() { builder_.finish(); }

 private:
  void add_named(const Code& code, std::span<const Location> locations,
                 std::vector<LocationId>& ids);
  CodeId add_module(const std::shared_ptr<const Module>& module);

  LoadedProfile& merged_;
  CodeBuilder builder_;
  std::map<std::pair<CodeKind, std::string>, CodeId> builds_;
};

}  // namespace hotlens

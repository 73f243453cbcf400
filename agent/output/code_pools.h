// The pools of one chunk that hold generated code: sites, blobs and their contents.
#pragma once

#include <tsl/robin_set.h>

#include "agent/output/method_pools.h"
#include "agent/storage/code_entries.h"

namespace hotlens::agent {

// The key of a blob is its id in the intern table.
class CodePools {
 public:
  CodePools(InternTable& entries, CodeNames& names, MethodPools& methods)
      : entries_(entries), names_(names), methods_(methods) {}

  // The key of a new CodeSite, or zero if the frame is in no generated code.
  uint32_t add_site(const Frame& frame);

  void add_content(const BlobContent& content);

  size_t pending_bytes() const { return contents_.entries.size(); }
  std::array<Pool*, 3> pools() { return {&blobs_, &sites_, &contents_}; }

 private:
  EntryId use_blob(EntryId id);
  EntryId use_part(Blob shared, RuntimeAddress address);
  EntryId use_target(const CallTarget& target);

  InternTable& entries_;
  CodeNames& names_;
  MethodPools& methods_;

  Pool blobs_ = {JfrType::code_blob};
  Pool sites_ = {JfrType::code_site};
  Pool contents_ = {JfrType::code_content};

  uint32_t site_count_ = 0;
  tsl::robin_pg_set<EntryId> used_blobs_;
  std::unordered_map<uint64_t, EntryId> named_targets_;
  jfr::Encoder targets_;
};

}  // namespace hotlens::agent

// Copies stacks, with all that they refer to, from one intern table to another.
#pragma once

#include <unordered_map>
#include <vector>

#include "agent/storage/code_entries.h"

namespace hotlens::agent {

// The copies keep names and lines, but not the generated code, which may be long gone.
// Each function gives zero for zero, and if the target is full.
class EntryCopier {
 public:
  EntryCopier(const InternTable& source, InternTable& target) : source_(source), target_(target) {}

  EntryId stack(EntryId id);

  // An entry that refers to no other.
  EntryId plain(EntryType type, EntryId id);

 private:
  EntryId frame(EntryId id);
  EntryId name_of_stub(EntryId blob);

  template <typename Copy>
  EntryId once(EntryId id, Copy copy);

  const InternTable& source_;
  InternTable& target_;
  std::unordered_map<EntryId, EntryId> copies_;
};

}  // namespace hotlens::agent

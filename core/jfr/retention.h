// Deletes the oldest files of a continuous recording, and never any other.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace hotlens::jfr {

// Zero stands for no limit.
struct RetentionLimits {
  uint64_t size_bytes = 0;
  uint64_t age_ns = 0;
};

// What each such file says about itself near its start. A copy under another name is not the
// pattern's file, and neither is one that only has a fitting name.
std::string rotation_mark(std::string_view name_pattern, std::string_view name);

// The files of earlier runs and of other processes with the same pattern count too.
class Retention {
 public:
  Retention(std::string folder, std::string name_pattern, RetentionLimits limits);

  // Spares the files that are being written. Returns the size of all that are left.
  uint64_t prune();

 private:
  struct Entry {
    uint64_t inode = 0;
    uint64_t changed_ns = 0;
    uint64_t size = 0;
    bool is_ours = false;
  };

  void scan();
  bool has_mark(const std::string& name) const;
  bool remove_if_closed(const std::string& name) const;

  std::string folder_;
  std::string name_pattern_;
  RetentionLimits limits_;
  std::map<std::string, Entry> entries_;
};

}  // namespace hotlens::jfr

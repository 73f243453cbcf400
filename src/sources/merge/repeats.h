// Tells the files that hold the samples of another, which would otherwise count twice.
#pragma once

#include <map>
#include <set>

#include "model/profile.h"
#include "sources/merge/file_list.h"

namespace hotlens {

// How an export names a file that it was made of. Empty unless that is a regular file.
std::string describe_source(const std::string& path);

class Repeats {
 public:
  // `files` are all that will be read, and must outlive this object.
  explicit Repeats(std::span<const ListedFile> files) : files_(files) {}

  // Whether it is from a folder, and hotlens has made it of others of the files. Throws if only
  // some of those are left, since it can then be neither counted nor skipped.
  bool is_export(const ListedFile& file, const Profile& profile);

  // True for a copy, a pack or the `perf script` text of a recording that this has been shown.
  bool is_copy(const Profile& profile);

 private:
  std::span<const ListedFile> files_;
  std::set<std::string> sources_;  // Of all files, once an export has turned up.
  std::set<uint64_t> fingerprints_;
  std::map<uint64_t, bool> is_text_by_rough_print_;
};

}  // namespace hotlens

// Writes the archive of a pack.
#pragma once

#include <memory>
#include <set>

#include "support/output.h"

struct archive;
struct ZSTD_CCtx_s;

namespace hotlens::record {

class ArchiveWriter {
 public:
  explicit ArchiveWriter(Output& output);

  // `name` is relative to the pack's folder. Returns false if it is taken, or would leave it.
  bool add(const std::string& name, Bytes content, WallTime modified = {});
  void add_file(const std::string& name, const std::string& path);
  bool has(const std::string& name) const { return names_.contains(name); }

  void finish();

 private:
  void compress(Bytes block, bool is_last);
  void check(bool has_worked) const;

  Output& output_;
  std::optional<std::string> write_failure_;
  std::set<std::string> names_;
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> compressor_;
  std::string packed_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace hotlens::record

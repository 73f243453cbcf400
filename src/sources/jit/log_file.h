// A PrintAssembly log that the user has named.
#pragma once

#include "sources/jit/assembly_log.h"
#include "support/mapped_file.h"

namespace hotlens::jit {

class LogFile {
 public:
  // Throws if it cannot be read, or has no blob.
  explicit LogFile(const std::string& path);

  const MappedFile& file() const { return file_; }
  const std::string& path() const { return path_; }
  const AssemblyLog& log() const { return log_; }

  // Each run of a JVM has its code cache elsewhere, so this tells whose log it is.
  bool has_blob_in(RuntimeRange range) const;

 private:
  std::string path_;
  MappedFile file_;
  AssemblyLog log_;
  std::vector<RuntimeAddress> starts_;  // Sorted.
};

}  // namespace hotlens::jit

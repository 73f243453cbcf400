// The source files of a listing, each looked up when it is first wanted.
#pragma once

#include "analysis/annotation/listing.h"
#include "symbols/source_search.h"

namespace hotlens {

class ListedSources {
 public:
  ListedSources(const Listing& listing, const Modules& modules, CodeImages& images,
                const SourceOptions& options)
      : listing_(listing), modules_(modules), images_(images), options_(options) {}

  // `file` is one of the listing's, and not unknown_file.
  const SourceFile& operator[](SourceFileId file);

  const std::map<SourceFileId, SourceFile>& looked_up() const { return files_; }

 private:
  std::optional<Md5> checksum_of(const ListedFile& file);
  const SuppliedSource* find_in_roots(const std::string& path);

  const Listing& listing_;
  const Modules& modules_;
  CodeImages& images_;
  const SourceOptions& options_;
  std::map<SourceFileId, SourceFile> files_;
  std::optional<std::map<std::string, SuppliedSource>> in_roots_;
  std::map<CodeId, std::map<std::string, Md5>> checksums_;
};

}  // namespace hotlens

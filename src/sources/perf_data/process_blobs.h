// The blobs that one jitdump or log gives one process, as mappings that change over time.
#pragma once

#include "sources/code_builder.h"
#include "sources/jit/blob_directory.h"
#include "sources/jit/blob_timeline.h"
#include "sources/perf_data/address_space.h"

namespace hotlens::perf_data {

// While samples are read, a location in a blob is in a piece of code of its own, and its offset is
// the blob's number and the distance from its start. Only then is it known which blobs to read.
class ProcessBlobs {
 public:
  // `code` is of the kind `jit`. The blobs of a JVM move to the code that has its methods or stubs.
  ProcessBlobs(jit::BlobSource source, const Mapping& code, bool is_jvm);

  CodeId code() const { return code_.code; }
  uint64_t contested_count() const { return timeline_.contested; }

  // Times must not go back.
  void advance(uint64_t time_ns, AddressSpace& space);

  // The process's other mappings and their modules, by which the targets of calls are named.
  void note_mappings(const AddressSpace& space) { surroundings_->mappings = space; }
  void keep_modules(std::shared_ptr<const Modules> modules) {
    surroundings_->modules = std::move(modules);
  }

  // The location that one in its code becomes.
  LocationId locate(const Location& provisional, CodeBuilder& builder);

 private:
  // It outlives the reading.
  struct Surroundings {
    jit::BlobDirectory blobs;
    AddressSpace mappings;
    std::shared_ptr<const Modules> modules;

    TargetName name_at(RuntimeAddress address, std::optional<uint64_t> time_ns) const;
  };

  const BlobContent& content_of(uint32_t index);
  CodeId code_of(const CodeBlob& blob, CodeBuilder& builder) const;

  jit::BlobSource source_;
  Mapping code_;
  bool is_jvm_;
  jit::BlobTimeline timeline_;
  size_t next_change_ = 0;
  std::shared_ptr<Surroundings> surroundings_;
};

}  // namespace hotlens::perf_data

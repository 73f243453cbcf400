// The executable mappings of a process at one moment.
#pragma once

#include <memory>
#include <span>

#include "core/addresses.h"
#include "model/code.h"

namespace hotlens {

class Module;

namespace perf_data {

// By CodeId.
using ModuleList = std::span<const std::shared_ptr<const Module>>;

struct Mapping {
  RuntimeRange range;
  FileOffset offset;  // Of the first byte.
  CodeId code = 0;
  const Module* module = nullptr;
  const CodeBlob* blob = nullptr;  // For generated code that a jitdump or a log describes.

  FileOffset offset_of(RuntimeAddress address) const { return offset + (address - range.start); }
};

// A value whose copies share their structure, and never change once copied. A fork or a snapshot
// for a worker costs one pointer, and a change costs the logarithm of the size.
class AddressSpace {
 public:
  const Mapping* find(RuntimeAddress address) const;
  bool empty() const { return root_ == nullptr; }
  bool is_same_as(const AddressSpace& other) const { return root_ == other.root_; }

  // These cut away whatever was mapped in the range before, as mmap does.
  void map(const Mapping& mapping);
  void unmap(RuntimeRange range);

  // Gives each mapping the module that its code has now.
  void renew_modules(ModuleList modules);

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace perf_data
}  // namespace hotlens

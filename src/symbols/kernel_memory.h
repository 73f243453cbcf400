// Reads the code of the recorded kernel from /proc/kcore, or from a copy of it.
#pragma once

#include <optional>
#include <vector>

#include "core/elf/elf_view.h"
#include "model/code.h"
#include "symbols/search_context.h"

namespace hotlens {

class KernelMemory {
 public:
  // For the kernel or one of its modules. A copy is the file `kcore` beside the --kallsyms list,
  // which is where `perf record --kcore` puts it. The list must show the code where it ran.
  static std::optional<KernelMemory> open(const Code& code, const SearchContext& context,
                                          Attempts& attempts);

  const std::string& path() const { return file_.name(); }
  Architecture architecture() const { return architecture_; }

  // Shorter than `size` where the memory ends.
  std::string read(RuntimeAddress address, uint64_t size) const;

 private:
  struct Segment {
    RuntimeRange range;
    FileOffset offset;
  };

  explicit KernelMemory(File file);

  File file_;
  Architecture architecture_ = Architecture::other;
  std::vector<Segment> segments_;
};

}  // namespace hotlens

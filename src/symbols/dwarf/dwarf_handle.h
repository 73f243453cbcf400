// A libdw handle on a DwarfImage. libdw is not thread-safe, so each thread opens its own.
#pragma once

#include <memory>

#include "symbols/dwarf/dwarf_image.h"

struct Dwarf;
struct Elf;

namespace hotlens {

class DwarfHandle {
 public:
  // libdw looks for .dwo files beside the image's file, or else beside `neighbour`.
  DwarfHandle(const DwarfImage& image, bool with_lines, const std::string& neighbour = "");
  DwarfHandle(const DwarfHandle&) = delete;
  ~DwarfHandle();

  // Null if libdw refused the file.
  Dwarf* get() const { return dwarf_; }

 private:
  File file_;
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
  std::unique_ptr<DwarfHandle> supplement_;
};

// Whether the libdw in use reads .dwp packages, which takes version 0.191.
bool libdw_reads_packages();

}  // namespace hotlens

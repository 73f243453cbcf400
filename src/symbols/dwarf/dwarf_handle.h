// A libdw handle on a DwarfImage. libdw is not thread-safe, so each thread opens its own.
#pragma once

#include <memory>

#include "symbols/dwarf/dwarf_image.h"

struct Dwarf;
struct Elf;

namespace hotlens {

// What a .dwo file that was compiled as `/a/../b.dwo` is called in a folder.
enum class SplitNaming : uint8_t {
  as_compiled,
  flat,      // b.dwo
  confined,  // _a/__/b.dwo, as in a pack
};

// No longer than `name`.
std::string name_in_folder(std::string_view name, SplitNaming naming);

// Where libdw is to look for .dwo files, if not beside the image's file.
struct SplitPlace {
  std::string neighbour;  // Anything in that folder.
  SplitNaming naming = SplitNaming::as_compiled;
};

class DwarfHandle {
 public:
  DwarfHandle(const DwarfImage& image, bool with_lines, const SplitPlace& place = {});
  DwarfHandle(const DwarfHandle&) = delete;
  ~DwarfHandle();

  // Null if libdw refused the file.
  Dwarf* get() const { return dwarf_; }

 private:
  File file_;
  std::string strings_;  // Only for a flat place.
  Elf* elf_ = nullptr;
  Dwarf* dwarf_ = nullptr;
  std::unique_ptr<DwarfHandle> supplement_;
};

// Whether the libdw in use reads .dwp packages, which takes version 0.191.
bool libdw_reads_packages();

}  // namespace hotlens

// Reads from DWARF which inlined calls, files and lines a batch of addresses belongs to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "symbols/dwarf/dwarf_image.h"

namespace hotlens {

struct SourceFrame {
  uint32_t name = 0;  // Indexes into SourceScopes. Zero is the empty string.
  uint32_t file = 0;
  uint32_t line = 0;
  int32_t bytecode_index = -1;  // Negative unless it is Java.

  friend auto operator<=>(const SourceFrame& left, const SourceFrame& right) = default;
};

struct SourceScopes {
  std::vector<std::string> names = {
      ""};  // The linker's where DWARF has it, else the qualified one.
  std::vector<std::string> files = {""};

  // For each name, what tells it from other functions of that name: for one that other files cannot
  // refer to, its line and column. Its file would cost the line tables.
  std::vector<uint32_t> declarations = {0};

  // For each address, the name that DWARF has for the function that holds it.
  std::vector<uint32_t> holders;

  // For each address: a frame without a name for the function that holds it, whose name is the
  // symbol table's business, then one for each inlined call from the outside in.
  std::vector<std::vector<SourceFrame>> chains;

  std::vector<std::string> problems;
};

// `addresses` are sorted. Only the compilation units that hold them are read. Files and lines cost
// about as much as all the rest, so they are optional. `split_folders` may hold .dwo files.
SourceScopes read_source_scopes(const DwarfImage& image, std::span<const ElfAddress> addresses,
                                bool with_lines, std::span<const std::string> split_folders = {});

}  // namespace hotlens

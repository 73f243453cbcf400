// Tries candidate files one by one, and keeps the list of what became of each.
#pragma once

#include <functional>
#include <optional>

#include "symbols/elf_file.h"
#include "symbols/search_paths.h"

namespace hotlens {

// Why a candidate is refused. Empty if it is taken.
using Objection = std::optional<std::string>;

struct FoundFile {
  ElfFilePointer file;  // Null if nothing was taken.
  bool is_verified = true;
  Attempts attempts;
};

class FileSearch {
 public:
  using Check = std::function<Objection(const ElfFile& candidate, const File& opened)>;

  bool is_done() const { return found_.file != nullptr; }
  FoundFile& found() { return found_; }

  // These do nothing once a file is taken, and pass over a path that was refused before.
  void try_paths(const Paths& paths, const Check& check);
  void try_path(const std::string& path, const Check& check);

  // Calls one of the debuginfod functions, unless a file is already taken.
  void try_download(std::optional<std::string> (*download)(const BuildId&, Attempts&),
                    const BuildId& build_id, const Check& check);

 private:
  FoundFile found_;
};

Objection check_build_id(const ElfFile& candidate, const BuildId& wanted);

}  // namespace hotlens

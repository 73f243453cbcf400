#include "symbols/debug_file_search.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <filesystem>

#include "symbols/binary_search.h"
#include "symbols/code_hash.h"
#include "symbols/debuginfod.h"

namespace hotlens {
namespace {

struct DebugLink {
  std::string_view name;
  uint32_t checksum = 0;
};

std::optional<DebugLink> read_debug_link(const ElfFile& binary) {
  ByteCursor cursor(binary.view().section_bytes(".gnu_debuglink"));
  const std::string_view name = cursor.read_c_string();
  cursor.skip(-cursor.position() % 4);

  const DebugLink link = {name, cursor.read<uint32_t>()};
  return cursor.ok() ? std::optional(link) : std::nullopt;
}

struct SupplementLink {
  std::string_view name;
  BuildId id;
};

// GNU's section has a build id. That of DWARF 5 (section 7.3.6) has a checksum, which the
// supplementary file repeats in its own.
SupplementLink read_supplement_link(const ElfFile& file) {
  if (ByteCursor gnu(file.view().section_bytes(".gnu_debugaltlink")); !gnu.at_end()) {
    return {gnu.read_c_string(), BuildId(gnu.rest())};
  }

  ByteCursor cursor(file.view().section_bytes(".debug_sup"));
  cursor.skip(3);  // The version, and whether this file is the supplement.
  return {cursor.read_c_string(), BuildId(cursor.take(cursor.read_uleb128()))};
}

class DebugFileSearch {
 public:
  DebugFileSearch(const Code& code, BuildId build_id, const SearchContext& context)
      : code_(code), build_id_(std::move(build_id)), context_(context) {}

  FoundFile run(const ElfFile* binary) {
    const auto by_id = [this](const ElfFile& candidate, const File& opened) {
      const Objection objection = check_build_id(candidate, build_id_);
      return objection ? objection : check_content(candidate, opened);
    };

    if (!build_id_.empty()) {
      search_.try_paths(debug_paths_by_build_id(build_id_, context_), by_id);
    }
    if (const auto link = binary != nullptr ? read_debug_link(*binary) : std::nullopt) {
      follow_link(*binary, *link);
    }

    // An unstripped copy of the binary serves as well.
    if (!build_id_.empty()) {
      for (const std::string& path : paths_named_by_user(code_, context_)) {
        search_.try_paths({path + ".debug", path}, by_id);
      }
      search_.try_path(perf_cache_entry(build_id_) + "/elf", by_id);
      try_kept_copy(binary, by_id);
    }
    if (!build_id_.empty() && !is_code_hash(build_id_) && context_.may_download) {
      search_.try_download(debuginfod::find_debug_file, build_id_, by_id);
    }

    if (!search_.is_done()) {
      search_.found().file = with_symbols_only_;
    }
    return std::move(search_.found());
  }

 private:
  // The binary may have been stripped since it was kept. If it still has its symbols, they are the
  // right ones: GNU ld gives one id to builds that differ only in the names of static functions.
  void try_kept_copy(const ElfFile* binary, const FileSearch::Check& check) {
    const ElfFilePointer found_before = with_symbols_only_;
    search_.try_path(cache_entry(build_id_) + "/elf", check);

    if (binary != nullptr && binary->has_symbol_table()) {
      with_symbols_only_ = found_before;
    }
  }

  void follow_link(const ElfFile& binary, const DebugLink& link) {
    const auto check = [&](const ElfFile& candidate, const File& opened) -> Objection {
      if (!build_id_.empty() && !candidate.build_id().empty()) {
        if (Objection objection = check_build_id(candidate, build_id_)) {
          return objection;
        }
      }

      const Bytes image = candidate.view().image();
      if (libdeflate_crc32(0, image.data(), image.size()) != link.checksum) {
        return "another build (its checksum is not the one in the debug link)";
      }
      return check_content(candidate, opened);
    };

    search_.try_paths(debug_link_paths(code_, binary.path(), link.name, context_), check);
  }

  Objection check_content(const ElfFile& candidate, const File& opened) {
    if (candidate.has_dwarf()) {
      return std::nullopt;
    }
    if (!candidate.has_symbol_table()) {
      return "the right build, but stripped";
    }

    with_symbols_only_ = with_symbols_only_ ? with_symbols_only_ : ElfFile::map(opened);
    return "the right build, with symbols but no DWARF";
  }

  const Code& code_;
  BuildId build_id_;
  const SearchContext& context_;
  FileSearch search_;
  ElfFilePointer with_symbols_only_;
};

}  // namespace

FoundFile find_debug_file(const Code& code, const ElfFilePointer& binary,
                          const SearchContext& context) {
  if (binary && binary->has_dwarf()) {
    return {binary};
  }
  if (binary) {
    return DebugFileSearch(code, binary->build_id(), context).run(binary.get());
  }

  const bool is_trusted = is_build_id_trusted(code, context.origin);
  return is_trusted ? DebugFileSearch(code, code.build_id, context).run(nullptr) : FoundFile();
}

FoundFile find_supplementary_file(const ElfFile& debug_file, const SearchContext& context) {
  const SupplementLink named = read_supplement_link(debug_file);
  const std::string_view link = named.name;
  const BuildId& build_id = named.id;
  if (build_id.empty()) {
    return {};
  }

  // A relative link starts where the debug file really is, not at a symbolic link to it.
  std::error_code ignored;
  const auto directory = std::filesystem::canonical(debug_file.path(), ignored).parent_path();
  const Code linked = {.kind = CodeKind::file, .path = directory / link};

  const auto check = [&](const ElfFile& candidate, const File& /*opened*/) {
    const bool has_checksum = read_supplement_link(candidate).id == build_id;
    return has_checksum ? Objection() : check_build_id(candidate, build_id);
  };

  FileSearch search;
  search.try_paths(paths_named_by_user(linked, context), check);
  search.try_path(linked.path, check);
  search.try_paths(debug_paths_by_build_id(build_id, context), check);
  search.try_download(debuginfod::find_debug_file, build_id, check);
  return std::move(search.found());
}

}  // namespace hotlens

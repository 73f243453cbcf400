#include "symbols/dwarf/source_scopes.h"

#include <dwarf.h>
#include <fmt/core.h>

#include "symbols/dwarf/dwarf_handle.h"
#include "symbols/dwarf/entry_names.h"
#include "symbols/dwarf/split_units.h"
#include "symbols/dwarf/unit_files.h"
#include "symbols/dwarf/unit_lookup.h"

namespace hotlens {
namespace {

// Bounds the recursion on damaged DWARF. Real entries nest a few dozen deep.
constexpr unsigned deepest_nesting = 1000;

using Chain = std::vector<SourceFrame>;

// Walks the entries of one unit, and enters only those that hold a wanted address.
class UnitWalk {
 public:
  UnitWalk(const AddressBatch& addresses, std::vector<Chain*> chains, EntryNames& names,
           UnitFiles* files)
      : addresses_(addresses),
        chains_(std::move(chains)),
        names_(names),
        files_(files),
        owners_(addresses.size(), nullptr),
        holders_(addresses.size()),
        unplaced_(addresses.size()) {}

  void run(Dwarf_Die& unit) {
    // Functions stand in the unit or its namespaces, except the members of local classes.
    find_functions(unit, false, 0);
    if (unplaced_ != 0) {
      find_functions(unit, true, 0);
    }
  }

  uint32_t holder_of(size_t index) const { return holders_[index]; }

 private:
  void find_functions(Dwarf_Die& parent, bool searches_everywhere, unsigned depth) {
    Dwarf_Die entry;
    if (depth == deepest_nesting || dwarf_child(&parent, &entry) != 0) {
      return;
    }

    do {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram && has_code(entry)) {
        enter_function(entry);
      }
      if (tag == DW_TAG_namespace || tag == DW_TAG_module ||
          (searches_everywhere && may_hold_functions(tag))) {
        find_functions(entry, searches_everywhere, depth + 1);
      }
    } while (unplaced_ != 0 && dwarf_siblingof(&entry, &entry) == 0);
  }

  static bool has_code(Dwarf_Die& entry) {
    return dwarf_hasattr(&entry, DW_AT_low_pc) != 0 || dwarf_hasattr(&entry, DW_AT_ranges) != 0;
  }

  static bool may_hold_functions(int tag) {
    return tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_class_type ||
           tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
  }

  void enter_function(Dwarf_Die& function) {
    size_t held = 0;
    addresses_.for_each_in(function, [&](size_t index) {
      if (owners_[index] == nullptr) {
        owners_[index] = function.addr;
        holders_[index] = names_.name_of_function(function);
        ++held;
      }
    });

    unplaced_ -= held;
    find_calls(function, function.addr, held, 0);
  }

  // `owner` is the function or call around `parent`, and `left` the number of its addresses that no
  // inner call has claimed. Returns what is left afterwards.
  size_t find_calls(Dwarf_Die& parent, const void* owner, size_t left, unsigned depth) {
    Dwarf_Die entry;
    if (left == 0 || depth == deepest_nesting || dwarf_child(&parent, &entry) != 0) {
      return left;
    }

    do {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_inlined_subroutine) {
        const size_t held = claim_for_call(entry, owner);
        left -= held;
        find_calls(entry, entry.addr, held, depth + 1);
      } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                 tag == DW_TAG_catch_block) {
        left = find_calls(entry, owner, left, depth + 1);
      }
    } while (left != 0 && dwarf_siblingof(&entry, &entry) == 0);
    return left;
  }

  size_t claim_for_call(Dwarf_Die& call, const void* owner) {
    size_t held = 0;
    SourceFrame site;

    addresses_.for_each_in(call, [&](size_t index) {
      if (owners_[index] != owner) {
        return;
      }
      if (held++ == 0) {
        site = describe_call(call);
      }

      owners_[index] = call.addr;
      if (site.name != 0) {
        Chain& chain = *chains_[index];
        chain.back().file = site.file;
        chain.back().line = site.line;
        chain.push_back({.name = site.name});
      }
    });
    return held;
  }

  SourceFrame describe_call(Dwarf_Die& call) {
    SourceFrame site = {.name = names_.name_of_call(call)};

    if (files_ != nullptr) {
      Dwarf_Attribute attribute;
      Dwarf_Word line = 0;
      dwarf_formudata(dwarf_attr(&call, DW_AT_call_line, &attribute), &line);
      site.line = line;
      site.file = files_->of_call(call);
    }
    return site;
  }

  const AddressBatch& addresses_;
  std::vector<Chain*> chains_;
  EntryNames& names_;
  UnitFiles* files_;
  std::vector<const void*> owners_;  // For each address, the innermost entry found so far.
  std::vector<uint32_t> holders_;
  size_t unplaced_;
};

class ScopeReader {
 public:
  ScopeReader(const DwarfImage& image, std::span<const ElfAddress> addresses, bool with_lines,
              std::span<const std::string> split_folders)
      : image_(image),
        addresses_(addresses),
        with_lines_(with_lines),
        lowest_code_(lowest_code_address(image.file().view())),
        handle_(image, with_lines),
        split_units_(image, with_lines, split_folders),
        names_(scopes_.names, scopes_.declarations) {
    scopes_.holders.resize(addresses.size());
    scopes_.chains.assign(addresses.size(), Chain(1));
  }

  SourceScopes read() {
    if (handle_.get() == nullptr) {
      scopes_.problems.push_back(
          fmt::format("inlined frames and lines are missing: the DWARF in {} cannot be read",
                      image_.file().path()));
      return std::move(scopes_);
    }
    if (image_.lacks_supplement()) {
      scopes_.problems.emplace_back(
          "inlined frames are missing: the dwz file that it shares with other programs was not "
          "found; pass its directory as --debug-dir DIR");
    }

    for (const auto& [offset, indexes] : find_units(handle_.get(), {addresses_, lowest_code_})) {
      Dwarf_Die unit;
      if (dwarf_offdie(handle_.get(), offset, &unit) != nullptr) {
        read_unit(unit, indexes);
      }
    }
    return std::move(scopes_);
  }

 private:
  void read_unit(Dwarf_Die& unit, const std::vector<uint32_t>& indexes) {
    std::vector<ElfAddress> addresses;
    std::vector<Chain*> chains;
    for (const uint32_t index : indexes) {
      addresses.push_back(addresses_[index]);
      chains.push_back(&scopes_.chains[index]);
    }

    std::optional<UnitFiles> files;
    if (with_lines_) {
      files.emplace(unit, scopes_.files);
    }

    if (auto entries = entries_of(unit)) {
      const AddressBatch batch(addresses, lowest_code_);
      UnitWalk walk(batch, chains, names_, files ? &*files : nullptr);
      walk.run(*entries);

      for (size_t index = 0; index < indexes.size(); ++index) {
        scopes_.holders[indexes[index]] = walk.holder_of(index);
      }
    }
    for (size_t index = 0; files && index < addresses.size(); ++index) {
      add_line(unit, addresses[index], *files, chains[index]->back());
    }
  }

  // The unit itself, or for a skeleton the unit in its .dwo file.
  std::optional<Dwarf_Die> entries_of(Dwarf_Die& unit) {
    uint8_t type = 0;
    dwarf_cu_info(unit.cu, nullptr, &type, nullptr, nullptr, nullptr, nullptr, nullptr);

    const std::optional<Dwarf_Die> entries =
        type == DW_UT_skeleton ? split_units_.find(unit) : unit;
    if (!entries) {
      scopes_.problems.push_back(split_units_.explain_missing(unit));
    }
    return image_.lacks_supplement() ? std::nullopt : entries;
  }

  static void add_line(Dwarf_Die& unit, ElfAddress address, UnitFiles& files, SourceFrame& frame) {
    Dwarf_Line* line = dwarf_getsrc_die(&unit, address.value);
    int number = 0;

    if (line != nullptr && dwarf_lineno(line, &number) == 0) {
      frame.file = files.of_line(line);
      frame.line = number;
    }
  }

  const DwarfImage& image_;
  std::span<const ElfAddress> addresses_;
  bool with_lines_;
  ElfAddress lowest_code_;
  DwarfHandle handle_;
  SplitUnits split_units_;
  SourceScopes scopes_;
  EntryNames names_;
};

}  // namespace

SourceScopes read_source_scopes(const DwarfImage& image, std::span<const ElfAddress> addresses,
                                bool with_lines, std::span<const std::string> split_folders) {
  return ScopeReader(image, addresses, with_lines, split_folders).read();
}

}  // namespace hotlens

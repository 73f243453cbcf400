// The annotator: the instructions of some functions, each with its source, inline chain and cost.
#pragma once

#include "analysis/annotation/code_image.h"
#include "analysis/annotation/site_costs.h"
#include "disasm/decoder.h"
#include "disasm/loops.h"

namespace hotlens {

// The machine code of one function. Each part is one symbol record, or one unwind entry.
struct FunctionCode {
  CodeId code = 0;
  std::string name;
  std::vector<Symbol> parts;       // The main one first.
  const CodeBlob* blob = nullptr;  // For generated code, where it is the one part.

  bool encloses(ElfRange range) const;  // In one of its parts.
  bool holds(ElfAddress address) const { return encloses({address, address + 1}); }
};

// Consecutive instructions of a listing.
struct SiteRange {
  Site first = 0;
  Site end = 0;

  uint32_t size() const { return end - first; }
  bool contains(Site site) const { return first <= site && site < end; }

  // Widens a part of this range by a margin on either side, as far as this range goes.
  SiteRange around(SiteRange part, uint32_t margin) const {
    return {part.first - std::min(margin, part.first - first),
            part.end + std::min(margin, end - part.end)};
  }
};

struct ListedFunction : FunctionCode {
  SiteRange sites;  // In address order.
  bool may_lack_loops = false;
};

struct ListedFile {
  std::string path;
  CodeId code = 0;
};

struct ScopeName {
  std::string name;  // Short and readable.
  std::string linker_name;
};

// What is known about an instruction beyond its bytes.
struct Remarks {
  uint32_t function = 0;
  LoopId loop = no_loop;  // The innermost.
  Bytes bytes;
  std::string target_name;  // Of a branch that leaves its part of the function, or of data.

  // The function itself, then those inlined into it. Never empty. As in a Frame, the lines of the
  // outer ones are those of the calls.
  std::vector<SourceFrame> chain;
};

struct Listing {
  std::vector<ListedFunction> functions;

  // By Site.
  std::vector<Instruction> instructions;
  std::vector<Remarks> remarks;
  SiteCosts costs;

  std::vector<Loop> loops;

  // What the frames of the chains refer to.
  std::vector<ScopeName> names;
  std::vector<ListedFile> files = {{}};

  std::vector<std::string> caveats;

  std::span<const Instruction> instructions_of(const ListedFunction& function) const {
    return std::span(instructions).subspan(function.sites.first, function.sites.size());
  }

  std::optional<Site> find(const ListedFunction& function, uint64_t address) const;

  Site entry_of(const ListedFunction& function) const {
    return *find(function, function.parts.front().range.start.value);
  }

  // Where a direct jump goes, if that is in its own function.
  std::optional<Site> jump_target(Site site) const;

  // One row: the costs of the instructions for which `is_chosen` holds.
  SiteCosts::GroupCosts cost_of(const std::function<bool(Site)>& is_chosen) const;

  // The same for each loop, with the loops inside it.
  SiteCosts::GroupCosts loop_costs(const std::function<bool(Site)>& is_chosen) const;
};

// Each function's code must have an image, which must outlive the listing. Where functions overlap,
// a sample goes to the last one that encloses its symbol. Throws if an image lacks the bytes of a
// part.
Listing make_listing(std::span<const FunctionCode> functions, const LocationCosts& costs,
                     CodeImages& images, Syntax syntax);

FunctionCode code_of_blob(CodeId code, const CodeBlob& blob);

// Decodes one part, without text.
std::vector<Instruction> decode_flow(const CodeImage& image, ElfRange range);

}  // namespace hotlens

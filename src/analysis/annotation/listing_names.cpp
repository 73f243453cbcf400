// Gives instructions their inline chains, and the names of what they refer to.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/annotation/blob_image.h"
#include "analysis/annotation/listing_steps.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

// Moves the names and files of one module's scopes into a listing. Each compilation unit has its
// own numbers for them, which become one here.
class ScopeMerger {
 public:
  ScopeMerger(const SourceScopes& scopes, const ListedModule& listed, Listing& listing) {
    HashMap<std::string_view, uint32_t> names;
    for (const std::string& name : scopes.names) {
      const auto [found, is_new] = names.try_emplace(name, listing.names.size());
      if (is_new) {
        // The full name of a Java method is its name with its parameters.
        listing.names.push_back(
            {listed.blob != nullptr ? name.substr(0, name.find('(')) : short_name(name), name});
      }
      name_ids_.push_back(found->second);
    }

    // Blobs share their files.
    HashMap<std::string, uint32_t> files = {{"", unknown_file}};
    for (SourceFileId file = 1; listed.blob != nullptr && file < listing.files.size(); ++file) {
      if (listing.files[file].code == listed.code) {
        files.emplace(listing.files[file].path, file);
      }
    }

    for (const std::string& path : scopes.files) {
      const auto [found, is_new] = files.try_emplace(path, listing.files.size());
      if (is_new) {
        listing.files.push_back({path, listed.code});
      }
      file_ids_.push_back(found->second);
    }
  }

  void renumber(std::vector<SourceFrame>& chain) const {
    for (SourceFrame& frame : chain) {
      frame.name = name_ids_[frame.name];
      frame.file = file_ids_[frame.file];
    }
  }

 private:
  std::vector<uint32_t> name_ids_;
  std::vector<uint32_t> file_ids_;
};

std::string name_of_target(const ListedModule& listed, const Instruction& branch) {
  const ElfAddress target{*branch.target};
  const auto callee = function_at(listed.module, target);

  if (!callee || (branch.is_jump() && callee->range.contains({branch.address}))) {
    return "";
  }
  if (callee->name.empty()) {
    return fmt::format("{}+{:#x}", listed.module.code().name(), target.value);
  }
  return with_offset(readable_name(*callee, listed.module.code()), target - callee->range.start);
}

}  // namespace

std::vector<Site> sites_in(const Listing& listing, CodeId code) {
  std::vector<uint32_t> functions;

  for (uint32_t index = 0; index < listing.functions.size(); ++index) {
    if (listing.functions[index].code == code) {
      functions.push_back(index);
    }
  }
  return sites_in(listing, functions);
}

std::vector<Site> sites_in(const Listing& listing, std::span<const uint32_t> functions) {
  std::vector<Site> sites;

  for (const uint32_t index : functions) {
    const SiteRange range = listing.functions[index].sites;
    for (Site site = range.first; site < range.end; ++site) {
      sites.push_back(site);
    }
  }

  std::ranges::stable_sort(sites, {},
                           [&](Site site) { return listing.instructions[site].address; });
  return sites;
}

std::vector<ElfAddress> addresses_of(const Listing& listing, std::span<const Site> sites) {
  std::vector<ElfAddress> addresses;

  for (const Site site : sites) {
    addresses.push_back({listing.instructions[site].address});
  }
  return addresses;
}

void add_scopes(const ListedModule& listed, bool with_inlines, Listing& listing) {
  const std::vector<Site> sites = sites_in(listing, listed.functions);
  SourceScopes scopes = listed.image.scopes_at(addresses_of(listing, sites));
  scopes.chains.resize(sites.size(), {SourceFrame()});
  const ScopeMerger merger(scopes, listed, listing);

  // The outermost frame has its name from the symbol, never from DWARF.
  HashMap<uint32_t, uint32_t> function_names;
  for (size_t index = 0; index < sites.size(); ++index) {
    Remarks& remarks = listing.remarks[sites[index]];
    const auto [name, is_new] = function_names.try_emplace(remarks.function, listing.names.size());
    if (is_new) {
      listing.names.push_back({listing.functions[remarks.function].name, ""});
    }

    remarks.chain = std::move(scopes.chains[index]);
    remarks.chain.resize(with_inlines ? remarks.chain.size() : 1);
    merger.renumber(remarks.chain);
    remarks.chain.front().name = name->second;
  }

  for (std::string& caveat : listed.image.caveats()) {
    if (std::ranges::find(listing.caveats, caveat) == listing.caveats.end()) {
      listing.caveats.push_back(std::move(caveat));
    }
  }
  for (const std::string& problem : std::set(scopes.problems.begin(), scopes.problems.end())) {
    listing.caveats.push_back(fmt::format("{}: {}", listed.module.code().name(), problem));
  }
}

void add_target_names(const ListedModule& listed, Listing& listing) {
  std::vector<Site> referring;
  std::vector<Reference> references;

  for (const Site site : sites_in(listing, listed.functions)) {
    const Instruction& instruction = listing.instructions[site];
    if (listed.blob != nullptr) {
      listing.remarks[site].target_name = printed_comment(*listed.blob, instruction.address);
    }

    if (instruction.target && listed.blob == nullptr) {
      listing.remarks[site].target_name = name_of_target(listed, instruction);
    } else if (instruction.target || instruction.reference) {
      referring.push_back(site);
      references.push_back(instruction.target ? Reference{*instruction.target}
                                              : *instruction.reference);
    }
  }

  std::vector<std::string> names = listed.image.name_all(references);
  for (size_t index = 0; index < referring.size(); ++index) {
    if (!names[index].empty()) {
      listing.remarks[referring[index]].target_name = std::move(names[index]);
    }
  }
}

}  // namespace hotlens

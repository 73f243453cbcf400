// The steps that complete a decoded listing. Each does all functions of one module at once,
// or one blob.
#pragma once

#include "analysis/annotation/listing.h"

namespace hotlens {

struct ListedModule {
  CodeId code;
  const Module& module;
  const CodeImage& image;
  const CodeBlob* blob;
  std::span<const uint32_t> functions;  // Of the listing.
};

// The sites of a module's functions, in address order.
std::vector<Site> sites_in(const Listing& listing, CodeId code);
std::vector<Site> sites_in(const Listing& listing, std::span<const uint32_t> functions);
std::vector<ElfAddress> addresses_of(const Listing& listing, std::span<const Site> sites);

void add_scopes(const ListedModule& listed, bool with_inlines, Listing& listing);
void add_target_names(const ListedModule& listed, Listing& listing);

// Needs the names of the targets.
void add_loops(const ListedModule& listed, Listing& listing);

}  // namespace hotlens

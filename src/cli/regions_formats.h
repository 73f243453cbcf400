// Prints the hot regions of a profile as text or JSON.
#pragma once

#include "analysis/annotation/regions.h"
#include "cli/listing/listing_text.h"

namespace hotlens::cli {

struct RegionsReport {
  const Selection& selection;
  const Regions& found;
  CodeImages& images;
  ListedSources& sources;
  ListingLook look;
  double least_share = 0;
  uint32_t most_instructions = 0;  // A longer region is not printed as text.
  size_t row_limit = 0;            // Of each table in text.

  const std::string& name_of(FunctionId function) const {
    return selection.resolution().functions[function].name;
  }
  const std::string& name_of(const Region& region) const {
    return region_name(region, selection.resolution());
  }
  const FoundImage& image_of(const Region& region) const {
    return images.of(region.code, region.blob);
  }
  std::string module_of(CodeId code) const {
    return std::string(selection.profile().codes[code].name());
  }
};

void print_regions_text(const RegionsReport& report, Page& page);
void print_regions_json(const RegionsReport& report, Output& output);

}  // namespace hotlens::cli

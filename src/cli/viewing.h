// What `view` and the HTML export share: their options, and the steps up to a Viewer.
#pragma once

#include <optional>

#include "cli/diff_sides.h"
#include "cli/listing/listing_options.h"
#include "views/viewer.h"

namespace hotlens::cli {

struct ViewingOptions {
  SideOptions sides;
  ListingOptions listing;
  std::vector<std::string> source_roots;
};

// They start new groups in the help.
void add_viewing_options(Command& command, ViewingOptions& options);

bool asks_for_comparison(const ReadingOptions& reading, const ViewingOptions& options);

// The opened recordings. Prints their warnings, and throws if the filters leave no sample.
class Viewing {
 public:
  Viewing(ReadingOptions reading, ViewingOptions options);

  const views::Viewer& viewer() const { return *viewer_; }

  // All that were read.
  const std::vector<std::string>& files() const { return files_; }

 private:
  std::optional<Reading> reading_;
  std::optional<Sides> sides_;
  std::optional<views::Viewer> viewer_;
  std::vector<std::string> files_;
};

}  // namespace hotlens::cli

// The options that `annotate` and `regions` share.
#pragma once

#include "analysis/annotation/code_image.h"
#include "cli/command.h"
#include "cli/listing/listing_text.h"

namespace hotlens::cli {

struct ListingOptions {
  std::string format = "text";
  std::string syntax_name = "intel";
  bool hides_source = false;
  bool shows_bytes = false;
  bool avoids_pager = false;
  std::vector<std::string> source_mappings;
  std::vector<std::string> source_paths;
  std::string source_encoding;

  bool is_text() const { return format == "text"; }
  Syntax syntax() const { return syntax_name == "att" ? Syntax::att : Syntax::intel; }
  ListingLook look() const { return {!hides_source, shows_bytes}; }

  // Throws a usage error.
  SourceOptions source_options() const;
};

void add_listing_options(Command& command, ListingOptions& options);

// Only those that the viewer has too.
void add_code_options(Command& command, ListingOptions& options);

// Prints the places that were tried and the way out, after a line that has given the cause.
void print_attempts(const MissingCode& missing, Page& page);

// For what follows the first line of an error.
void print_error_details(const std::function<void(Page& page)>& print);

}  // namespace hotlens::cli

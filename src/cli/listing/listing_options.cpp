#include "cli/listing/listing_options.h"

#include <fcntl.h>
#include <unistd.h>

namespace hotlens::cli {

SourceOptions ListingOptions::source_options() const {
  SourceOptions options = {.encoding = source_encoding};

  for (const std::string& mapping : source_mappings) {
    options.mappings.push_back(parse_path_mapping(mapping));
  }
  for (const std::string& list : source_paths) {
    add_source_roots(list, options);
  }
  if (!source_encoding.empty()) {
    check_encoding(source_encoding);
  }
  return options;
}

void add_listing_options(Command& command, ListingOptions& options) {
  command.choice("--format", {"text", "json"}, options.format, "Output format (default: text)");
  command.flag("--no-pager", options.avoids_pager, "Write straight to the terminal");

  add_code_options(command, options);
  command.flag("--bytes", options.shows_bytes, "Show the bytes of each instruction");
}

void add_code_options(Command& command, ListingOptions& options) {
  command.begin_group("Code and source");
  command.choice("-M,--syntax", {"intel", "att"}, options.syntax_name,
                 "Spelling of x86 instructions (default: intel)");
  command.flag("--no-source", options.hides_source, "Leave out source lines and inline chains");
  command.list("--source-map", "OLD=NEW", options.source_mappings,
               "Look under NEW for the sources that were compiled under OLD");
  command.list("--source-path", "PATH", options.source_paths,
               "Look for Java sources in these folders, jars and zip files, joined by colons");
  command.text("--source-encoding", "NAME", options.source_encoding,
               "Encoding of the source files (default: UTF-8)");
}

void print_attempts(const MissingCode& missing, Page& page) {
  for (const Attempt& attempt : missing.attempts) {
    page.print(page.line().add("  " + attempt.path + ": " + attempt.outcome,
                               attempt.outcome == "not found" ? Style::faint : Style::plain));
  }
  if (!missing.fix.empty()) {
    page.print_note("Fix:", missing.fix, Style::heading);
  }
}

void print_error_details(const std::function<void(Page& page)>& print) {
  Output output(File(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "standard error"));
  Page page(output);

  print(page);
  output.commit();
}

}  // namespace hotlens::cli

// hotlens annotate: the instructions or source lines of one function, with their costs.
#include <elf.h>

#include <memory>

#include "analysis/call_graphs.h"
#include "cli/annotate_formats.h"
#include "cli/listing/listing_options.h"
#include "cli/messages.h"
#include "cli/pager.h"
#include "cli/reading.h"
#include "sources/jfr/side_recordings.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr unsigned most_context = 100'000;

struct AnnotateOptions {
  ReadingOptions reading;
  ListingOptions listing;
  SubjectQuery query;
  unsigned pick = 0;
  bool shows_only_source = false;
  std::string percent = "function";
  Folding folding;
  double least_percent = 100 * Folding().least_share;
};

// A program is often named like its hottest function, and lies beside the recording.
bool names_a_recording(const std::string& word) {
  if (word == "-" || word.ends_with(".data") || word.ends_with(".jfr")) {
    return true;
  }

  const auto status = file_status(word);
  if (!status || status->is_directory) {
    return status && (word.find_first_of("./") != std::string::npos ||
                      file_status(word + "/data") || !jfr::recordings_in(word).empty());
  }

  const auto file = File::open_regular(word);
  return !file || file->read_up_to(SELFMAG) != ELFMAG;
}

// Files and the function are optional, so the last word can be either.
void assign_words(AnnotateOptions& options) {
  std::vector<std::string>& words = options.reading.paths;
  if (words.empty()) {
    return;
  }

  const bool may_be_file =
      words.size() == 1 || words.back().find_first_of("./") != std::string::npos;
  if (!may_be_file || !names_a_recording(words.back()) ||
      (words.size() > 1 && !file_status(words.back()))) {
    options.query.text = words.back();
    words.pop_back();
  }
}

void check_combination(const AnnotateOptions& options) {
  if (options.shows_only_source && options.listing.hides_source) {
    throw Error::usage("--source and --no-source contradict each other; give one of them");
  }
  if (options.query.wants_inlined && options.reading.hides_inlines) {
    throw Error::usage("--inlined and --no-inlines contradict each other; give one of them");
  }
}

// A server's hottest function is mostly the kernel's, whose code is seldom at hand.
void pass_over_kernel(const LocationCosts& costs, SubjectQuery query, CodeImages& images,
                      Subject& hottest) {
  if (!costs.selection().profile().codes[hottest.code].is_in_kernel() ||
      find_image(hottest, images).image) {
    return;
  }

  query.skips_kernel = true;
  if (const std::vector<Subject> others = find_subjects(costs, query); !others.empty()) {
    print_note(
        fmt::format("the hottest function, {}, is in the kernel, whose code is not at hand. This "
                    "is the hottest outside it.",
                    hottest.function.name));
    hottest = others.front();
  }
}

// A whole name wins over the same one in a scope, which may be the one that was meant.
void mention_hotter_namesake(const LocationCosts& costs, SubjectQuery query,
                             const Subject& chosen) {
  query.text = "*[.:]" + query.text;
  std::vector<Subject> subjects = find_subjects(costs, query);
  if (subjects.empty()) {
    return;
  }

  subjects.insert(subjects.begin(), chosen);
  const Subject hottest = rank_candidates(costs.selection(), std::move(subjects)).front().subject;
  if (hottest.id != chosen.id) {
    print_note(fmt::format("{} has more samples. To see that one, give its whole name.",
                           hottest.function.name));
  }
}

// Explains why, if there is none.
std::optional<Subject> choose_subject(const LocationCosts& costs, const AnnotateOptions& options,
                                      CodeImages& images) {
  std::vector<Subject> subjects = find_subjects(costs, options.query);
  if (subjects.empty()) {
    explain_no_match(costs, options.query, images);
    return std::nullopt;
  }
  if (options.pick > subjects.size()) {
    throw Error("--pick {} is too high: there is a choice of {}", options.pick,
                count_of(subjects.size(), "function"));
  }
  if (options.query.text.empty()) {
    pass_over_kernel(costs, options.query, images, subjects.front());
  }
  if (subjects.size() == 1 && subjects.front().function.name == options.query.text) {
    mention_hotter_namesake(costs, options.query, subjects.front());
  }
  if (subjects.size() == 1) {
    return subjects.front();
  }

  const std::vector<Candidate> candidates = rank_candidates(costs.selection(), std::move(subjects));
  if (options.pick == 0) {
    explain_ambiguity(costs.selection(), options.query, candidates);
    return std::nullopt;
  }
  return candidates[options.pick - 1].subject;
}

void print(const AnnotationReport& report, const AnnotateOptions& options, Output& output) {
  Page page(output);

  if (!options.listing.is_text()) {
    print_annotation_json(report, output);
  } else if (options.shows_only_source) {
    print_annotated_source(report, page);
  } else {
    print_annotated_code(report, page);
  }
}

int run_annotate(AnnotateOptions& options) {
  check_combination(options);
  assign_words(options);
  options.folding.least_share = options.least_percent / 100;
  const SourceOptions source_options = options.listing.source_options();

  Reading reading(options.reading, false);
  const Selection selection = reading.select_each_event();
  const LocationCosts costs(selection);
  CodeImages images(reading.loaded().modules);

  const std::optional<Subject> subject = choose_subject(costs, options, images);
  if (!subject) {
    return 1;
  }
  if (!find_image(*subject, images).image) {
    explain_missing_code(costs, *subject, images);
    return 1;
  }

  // A worker unpacks the line tables while the instructions are decoded.
  prefetch(reading.loaded().modules[subject->code], Detail::lines, reading.pool());
  const Annotation annotation =
      annotate(*subject, costs, images, {options.listing.syntax(), options.folding.is_off});
  ListedSources sources(annotation.listing, reading.loaded().modules, images, source_options);

  PagedOutput paged(options.listing.is_text() && !options.listing.avoids_pager);
  print({selection, annotation, sources, options.folding, options.listing.look(),
         options.percent == "profile"},
        options, paged.output());
  paged.show();

  warn_of_doubts(selection, has_call_graphs(selection.profile()));
  return 0;
}

}  // namespace

void add_annotate_command(CLI::App& program) {
  const auto options = std::make_shared<AnnotateOptions>();
  Command command(program, "annotate", "Show the cost of each instruction or line of a function");

  command.list("ARGUMENTS", "[FILE...] [FUNCTION]", options->reading.paths,
               "Recordings or folders (default: the latest here), then a name, a shell pattern or "
               "0xADDRESS (default: the hottest)");
  command.text("--module", "NAME", options->query.module, "Look for the function in this module");
  command.number("--pick", {1U, UINT32_MAX}, options->pick,
                 "Of the functions that match, take the Nth hottest");
  command.flag("--inlined", options->query.wants_inlined,
               "Show the inlined copies of a function that also stands alone");
  command.flag("-s,--source", options->shows_only_source,
               "Show only source, with the cost of each line");
  command.flag("-a,--all", options->folding.is_off, "Fold nothing away");
  command.number("--min-percent", {0.0, 100.0}, options->least_percent,
                 "Smallest share of the function that is not folded (default: 0.1)");
  command.number("-C,--context", {0U, most_context}, options->folding.context,
                 "Instructions or lines to show around a hot one (default: 4)");
  command.choice("--percent", {"function", "profile"}, options->percent,
                 "What shares are of (default: function)");
  add_listing_options(command, options->listing);
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens annotate                           The hottest function in perf.data
  hotlens annotate parse --source            The cost of each line of parse()
  hotlens annotate old.data 'Parser::*'      The methods that there are to choose from
  hotlens annotate parse --focus reload      Its cost when reload() has called it)");
  command.on_run([options] { return run_annotate(*options); });
}

}  // namespace hotlens::cli

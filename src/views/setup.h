// What the viewer is opened on.
#pragma once

#include "analysis/diff/comparison.h"
#include "disasm/decoder.h"
#include "symbols/source_search.h"

namespace hotlens::views {

struct ViewedRun {
  const LoadedProfile* loaded = nullptr;  // With lines.
  Filter filter;                          // The page's filters come on top of it.
  diff::Side side = diff::Side::after;
};

struct Setup {
  // One run, or those of both sides of a comparison with one of the side after first.
  std::vector<ViewedRun> runs;
  std::vector<std::string> events;  // As the user typed them. Empty for all.
  std::string given_filters;        // Those of the command line, for the page to show.
  unsigned threads = 1;             // For each query.

  Syntax syntax = Syntax::intel;
  bool shows_source = true;
  SourceOptions sources;
  std::vector<std::string> source_roots;  // The user allows the sources below these to be shown.

  // The default is for a span of time that the user picks as the baseline in the page.
  diff::ComparisonOptions comparison = {.is_per_second = true};

  bool is_comparison() const { return runs.size() > 1; }
  const LoadedProfile& first() const { return *runs.front().loaded; }
};

}  // namespace hotlens::views

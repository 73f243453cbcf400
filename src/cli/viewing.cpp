#include "cli/viewing.h"

#include <algorithm>

#include "support/text.h"

namespace hotlens::cli {
namespace {

// The page cannot take them back, so it has to say that they are there.
std::string spell_filters(const ReadingOptions& reading, const SideOptions& sides) {
  std::string spelt;
  const auto add = [&](std::string_view option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      spelt += value.empty() ? "" : fmt::format(" --{} {}", option, shell_quoted(value));
    }
  };

  const Filter& filter = reading.filter;
  add("time", {reading.time});
  add("before-time", {sides.before.time});
  add("after-time", {sides.after.time});
  add("before-label", sides.before.labels);
  add("after-label", sides.after.labels);
  add("process", filter.processes);
  add("thread", filter.threads);
  add("cpu", {reading.cpus});
  add("label", filter.labels);
  add("drop-label", filter.drop_labels);
  add("focus", filter.focus_functions);
  add("drop", filter.drop_functions);
  add("focus-module", filter.focus_modules);
  add("drop-module", filter.drop_modules);
  add("fold", filter.fold_functions);

  spelt += reading.hides_inlines ? " --no-inlines" : "";
  spelt += filter.collapses_recursion ? " --collapse-recursion" : "";
  return std::string(trim(spelt));
}

}  // namespace

void add_viewing_options(Command& command, ViewingOptions& options) {
  add_code_options(command, options.listing);
  command.list("--source-root", "DIR", options.source_roots,
               "Allow the page to show the sources below this folder");
  add_side_options(command, options.sides);
}

bool asks_for_comparison(const ReadingOptions& reading, const ViewingOptions& options) {
  return options.sides.has_before() || std::ranges::count(reading.paths, "vs") != 0;
}

Viewing::Viewing(ReadingOptions reading, ViewingOptions options) {
  reading.reads_machine_code = true;
  if (asks_for_comparison(reading, options)) {
    split_paths(reading.paths, options.sides);
  }

  views::Setup setup = {.events = reading.events,
                        .given_filters = spell_filters(reading, options.sides),
                        .syntax = options.listing.syntax(),
                        .shows_source = !options.listing.hides_source,
                        .sources = options.listing.source_options(),
                        .source_roots = options.source_roots};

  if (options.sides.has_before()) {
    sides_.emplace(reading, options.sides, true);
    setup.comparison = sides_->comparison_options("function");

    for (size_t run = 0; run < sides_->runs().size(); ++run) {
      setup.runs.push_back(
          {&sides_->reading(run).loaded(), sides_->filter(run), sides_->runs()[run].side});
    }
    setup.threads = sides_->reading(0).pool().size();
    std::ranges::stable_sort(setup.runs, std::greater(), &views::ViewedRun::side);
  } else {
    reading_.emplace(reading, true);
    reading_->select_each_event();
    setup.threads = reading_->pool().size();
    setup.runs = {{&reading_->loaded(), reading_->filter()}};
  }

  for (const views::ViewedRun& run : setup.runs) {
    files_.insert(files_.end(), run.loaded->files.begin(), run.loaded->files.end());
  }
  viewer_.emplace(std::move(setup));
}

}  // namespace hotlens::cli

#include "cli/reading.h"

#include <algorithm>

#include "analysis/trust.h"
#include "cli/messages.h"
#include "sources/load.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

constexpr unsigned most_jobs = 1024;

// Beyond this the one thread that scans and merges cannot keep the workers busy.
constexpr unsigned most_default_jobs = 16;

Filter parse_filter(const ReadingOptions& options) {
  Filter filter = options.filter;
  filter.cpus = parse_cpu_list(options.cpus);
  filter.shows_inlines = !options.hides_inlines;

  if (!options.time.empty()) {
    filter.time = parse_time_range(options.time);
  }
  return filter;
}

// A misspelt place would otherwise show only as missing names.
void check_search_options(const SearchOptions& search) {
  std::vector<std::string> paths = search.debug_directories;
  paths.push_back(search.sysroot);
  paths.push_back(search.kallsyms);

  for (const std::string& path : paths) {
    if (!path.empty() && !file_status(path)) {
      print_warning(fmt::format("{}: {}", path, describe_errno()));
    }
  }
}

void add_filter_options(Command& command, ReadingOptions& options) {
  Filter& filter = options.filter;

  command.begin_group("Filters (NAME may be a shell pattern; repeat an option to give several)");
  command.list("-e,--event", "NAME", options.events, "Look at this event");
  command.text("--time", "START..END", options.time,
               "Keep this span since the first sample: 1.5s..3s");
  command.list("--process,--pid", "PID|NAME", filter.processes, "Keep this process");
  command.list("--thread,--tid", "TID|NAME", filter.threads, "Keep this thread");
  command.text("--cpu", "LIST", options.cpus, "Keep these CPUs: 0,2-5");
  command.list("--label", "KEY=VALUE", filter.labels, "Keep the samples with this label");
  command.list("--drop-label", "KEY=VALUE", filter.drop_labels, "Drop the samples with this label");
  command.list("--focus", "NAME", filter.focus_functions,
               "Keep the stacks that hold this function");
  command.list("--drop", "NAME", filter.drop_functions, "Drop the stacks that hold this function");
  command.list("--focus-module", "NAME", filter.focus_modules,
               "Keep the stacks that enter this module");
  command.list("--drop-module", "NAME", filter.drop_modules,
               "Drop the stacks that enter this module");
  command.list("--fold", "NAME", filter.fold_functions,
               "Count this function as part of its callers");
  command.flag("--no-inlines", options.hides_inlines,
               "Count inlined code as the function around it");
  command.flag("--collapse-recursion", filter.collapses_recursion,
               "Show a function that calls itself as one frame");
}

}  // namespace

void add_file_argument(Command& command, ReadingOptions& options) {
  command.list("FILE", "", options.paths,
               "Files or folders, read as one profile (default: the latest recording here); - is "
               "standard input");
}

void add_reading_options(Command& command, ReadingOptions& options) {
  add_filter_options(command, options);
  add_search_options(command, options);
}

void add_search_options(Command& command, ReadingOptions& options) {
  command.begin_group("Reading");
  command.list("--debug-dir", "DIR", options.search.debug_directories,
               "Look here for binaries and debug files, by build id and name");
  command.text("--sysroot", "DIR", options.search.sysroot, "Look here for the recorded paths");
  command.text("--kallsyms", "FILE", options.search.kallsyms,
               "A copy of the recorded kernel's /proc/kallsyms");
  command.list("--asm-log", "FILE", options.search.assembly_logs,
               "What a JVM in this perf.data printed with -XX:+PrintAssembly");
  command.number("-j,--jobs", {1U, most_jobs}, options.jobs,
                 "Threads to use (default: one per CPU, up to 16)");
}

Reading::Reading(const ReadingOptions& options, bool needs_lines)
    : events_(options.events),
      filter_(parse_filter(options)),
      pool_(options.jobs != 0 ? options.jobs : std::min(available_cpus(), most_default_jobs)) {
  check_search_options(options.search);

  const Detail without_lines = filter_.shows_inlines ? Detail::inlines : Detail::symbols;
  Progress progress;
  loaded_ =
      load_profiles(options.paths, {options.search, needs_lines ? Detail::lines : without_lines,
                                    pool_, progress, true, options.reads_machine_code});
  progress.finish();

  for (const std::string& warning : loaded_.profile.diagnostics.warnings) {
    print_warning(warning);
  }
}

Selection Reading::select_each_event() const {
  return select(choose_measures(loaded_.profile, events_));
}

Selection Reading::select_one_event() const {
  return select({choose_one_measure(loaded_.profile, events_)});
}

Selection Reading::select(std::vector<Measure> measures) const {
  const Profile& profile = loaded_.profile;
  if (profile.samples.size() == 0) {
    throw Error("{}: the recording holds no samples. Record for longer, or at a higher rate (-F).",
                profile.metadata.file_name);
  }

  Selection selection(loaded_, std::move(measures), filter_);
  if (selection.sample_count() == 0) {
    throw Error("{}: none of its {} samples is left by the chosen events and filters",
                profile.metadata.file_name, profile.samples.size());
  }
  return selection;
}

void warn_of_doubts(const Selection& selection, bool uses_stacks) {
  if (const auto doubts =
          summarise_doubts(assess_trust(selection), selection.profile(), uses_stacks)) {
    print_warning(*doubts);
  }
}

}  // namespace hotlens::cli

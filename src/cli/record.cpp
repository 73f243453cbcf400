// hotlens record: runs a command, or attaches to a process, and writes a recording.
#include <memory>
#include <set>

#include "cli/command.h"
#include "cli/messages.h"
#include "cli/record_jvm.h"
#include "cli/record_loop.h"
#include "cli/record_summary.h"
#include "record/recorder.h"
#include "sources/default_recording.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using record::Target;

constexpr unsigned highest_frequency = 1'000'000;

// As the user typed them.
struct RecordArguments {
  std::vector<std::string> command;
  std::vector<std::string> pids;
  std::string output;
  record::EventRequest events;
  unsigned period = 0;
  std::string duration;
  std::string delay;
  LoopArguments loop;
  bool covers_all_cpus = false;
  bool covers_children = false;
  bool is_uncompressed = false;
  bool forbids_agent = false;
  bool is_quiet = false;
};

record::Clock::duration parse_time(std::string_view option, const std::string& text) {
  constexpr uint64_t ten_years_ns = 315'360'000'000'000'000;

  const auto nanoseconds = parse_duration(text);
  if (!nanoseconds || *nanoseconds > ten_years_ns) {
    throw Error::usage("{} takes seconds, or a time such as 500ms or 2m, not `{}`", option, text);
  }
  return std::chrono::nanoseconds(*nanoseconds);
}

// Commas or spaces may part them, as pgrep and pidof print them.
std::vector<int32_t> parse_pids(const std::vector<std::string>& lists) {
  std::set<int32_t> pids;

  for (std::string list : lists) {
    std::ranges::replace_if(
        list, [](char letter) { return letter == ' ' || letter == '\n'; }, ',');

    std::string_view rest = list;
    do {
      const auto pid = parse_integer<int32_t>(take_until(rest, ','));
      if (!pid || *pid <= 0) {
        throw Error::usage("-p takes the number of a process, not `{}`", list);
      }
      pids.insert(*pid);
    } while (!rest.empty());
  }
  return {pids.begin(), pids.end()};
}

record::RecordOptions parse_options(const RecordArguments& arguments) {
  if (!arguments.pids.empty() && (!arguments.command.empty() || arguments.covers_all_cpus)) {
    throw Error::usage("-p goes with neither a command nor --all-cpus. To end it, use --duration.");
  }
  if (arguments.command.empty() && arguments.pids.empty() && !arguments.covers_all_cpus) {
    throw Error::usage("nothing to record. Give a command after --, or a process with -p PID.");
  }

  record::RecordOptions options = {.output = arguments.output,
                                   .events = arguments.events,
                                   .covers_all_cpus = arguments.covers_all_cpus,
                                   .covers_children = arguments.covers_children,
                                   .compresses = !arguments.is_uncompressed};
  options.events.rate.period = arguments.period;
  if (!arguments.delay.empty()) {
    options.delay = parse_time("--delay", arguments.delay);
  }
  if (!arguments.duration.empty()) {
    options.duration = parse_time("--duration", arguments.duration);
  }
  return options;
}

int record_and_report(const AgentPlan& plan, const record::RecordOptions& options, Target& target,
                      bool is_quiet) {
  bool has_started = false;
  const auto on_start = [&](const std::vector<std::string>& warnings) {
    std::ranges::for_each(warnings, print_warning);
    if (!std::exchange(has_started, true) && !is_quiet && !target.is_command() &&
        !options.duration) {
      print_note("recording; press Ctrl-C to stop");
    }
  };

  const record::Summary summary = record_by_plan(plan, options, target, on_start, !is_quiet);
  std::ranges::for_each(summary.warnings, print_warning);

  const int status = target.finish();
  if (!is_quiet && !summary.is_cut_short) {
    if (!plan.request.loop) {
      print_record_summary(summary, options.output);
    }
    print_next_step(options.output, options.events.wants_off_cpu && options.events.events.empty());
  }
  return status;
}

int run_record(const RecordArguments& arguments) {
  record::RecordOptions options = parse_options(arguments);
  record::Launch launch = {arguments.command};
  const std::vector<int32_t> pids = parse_pids(arguments.pids);

  const AgentPlan plan =
      plan_agent(options, launch, pids, !arguments.forbids_agent, parse_loop(arguments.loop));
  if (plan.request.loop) {
    options.output = loop_folder_for(options.output);
  }
  if (options.output.empty()) {
    options.output = plan.writes_jfr() ? default_jvm_recording : default_native_recording;
  }
  prepare_launch(plan, options.output, launch);

  Target target = launch.command.empty() ? Target(pids) : Target(launch);
  return record_and_report(plan, options, target, arguments.is_quiet);
}

}  // namespace

void add_record_command(CLI::App& program) {
  const auto arguments = std::make_shared<RecordArguments>();
  Command command(program, "record", "Profile a command or a running process");

  command.list("COMMAND", "", arguments->command, "The command to run, with its arguments");
  command.end_options_at_first_argument();
  command.list("-p,--pid", "PID", arguments->pids, "Attach to this running process instead");
  command.flag("--children", arguments->covers_children,
               "With -p: also the children that it already has, as a server's workers");
  command.flag("-a,--all-cpus", arguments->covers_all_cpus, "Record the whole system");
  command.text("-o,--output", "FILE", arguments->output,
               "Where to write (default: hotlens.data or .jfr); an existing one becomes FILE.old");

  command.list("-e,--event", "EVENT", arguments->events.events,
               "What to sample (default: cycles, else cpu-clock); see `hotlens list`");
  command.number("-F,--frequency", {1U, highest_frequency}, arguments->events.rate.frequency,
                 "Samples a second (default: 999)");
  command.number("-c,--count", {1U, UINT32_MAX}, arguments->period,
                 "Take a sample every N events instead");
  command.flag("--off-cpu", arguments->events.wants_off_cpu,
               "Also record the time that threads sleep or wait for a CPU");
  command.flag("--no-agent", arguments->forbids_agent, "Record JVMs as native code");

  command.text("--duration", "SECONDS", arguments->duration,
               "Stop after this time, and end a command by SIGTERM");
  command.text("--delay", "SECONDS", arguments->delay, "Start sampling only after this time");
  add_loop_options(command, arguments->loop);
  command.flag("--no-compress", arguments->is_uncompressed,
               "For readers that lack zstd, such as Hotspot 1.3");
  command.flag("-q,--quiet", arguments->is_quiet, "Print no summary");

  command.examples(
      R"(  hotlens record -- ./app --input big.txt    Profile a program and its children
  hotlens record -p 1234 --duration 10       Ten seconds of a running process
  hotlens record -p 1234 --children          A server with its workers
  hotlens record --off-cpu -- ./server       Also see where it waits
  hotlens record -e cpu,wall -- java -jar app.jar
  hotlens record -p 1234 --loop 60s --max-size 1g -o profiles
  hotlens record -e cpu,alloc=256k,lock -p 1234
  hotlens record -e cycles,cache-misses -- ./app)");
  command.on_run([arguments] { return run_record(*arguments); });
}

}  // namespace hotlens::cli

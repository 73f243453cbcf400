#include "sources/text/perf_script.h"

#include <array>

#include "sources/foreign_names.h"
#include "sources/task_table.h"
#include "sources/text/perf_script_layout.h"
#include "sources/text/perf_script_stacks.h"
#include "sources/text/sample_line.h"
#include "support/text.h"

namespace hotlens::text {
namespace {

constexpr size_t npos = std::string_view::npos;

void read_header_comment(std::string_view line, Metadata& metadata) {
  static constexpr std::pair<std::string_view, std::string Metadata::*> fields[] = {
      {"hostname", &Metadata::hostname},
      {"os release", &Metadata::os_release},
      {"arch", &Metadata::architecture},
      {"cpudesc", &Metadata::cpu},
      {"cmdline", &Metadata::command}};

  line = trim_start(line).substr(1);
  const std::string_view key = trim(take_until(line, ':'));
  for (const auto& [name, field] : fields) {
    if (key == name) {
      metadata.*field = trim(line);
    }
  }
}

Event describe_event(std::string_view name, bool has_period) {
  const bool is_wait = name.starts_with(perf_off_cpu_event);
  const bool is_time = is_wait || name.starts_with("cpu-clock") || name.starts_with("task-clock");

  return {.name = std::string(name.empty() ? "samples" : name),
          .source = "perf script",
          .unit = is_time && has_period ? Unit::nanoseconds : Unit::count,
          .is_measured_by_weight = is_wait && has_period};
}

class ScriptReader {
 public:
  ScriptReader(Lines lines, LoadedProfile& loaded)
      : layout_(survey(lines)),
        lines_(std::move(lines)),
        profile_(loaded.profile),
        tasks_(profile_),
        stacks_(loaded) {}

  void run() {
    for (std::string_view line; lines_.next(line);) {
      if (line.empty()) {
        follow_blank_line();
      } else if (!takes_frames() || !stacks_.add_known_frame(line)) {
        read_line(line);
      } else {
        follows_blank_ = false;
      }

      if (stacks_.depth() > deepest_stack) {
        throw lines_.error(describe_too_deep());
      }
    }
    end_sample();

    stacks_.finish();
    name_processes();
    profile_.samples.put_in_time_order();
    lines_.report("a sample or a frame of `perf script`", profile_.diagnostics);
  }

 private:
  enum class State : uint8_t {
    between_samples,
    in_call_chain,
    after_own_frame,  // The sample's line held its one frame.
    after_damage,     // Frames are passed over up to the next sample.
  };

  bool takes_frames() const { return state_ == State::in_call_chain; }
  bool has_marked_samples() const { return layout_.has_times || layout_.has_events; }

  // Where samples have lines of their own, blank lines mean nothing, so that more may be added.
  void follow_blank_line() {
    const bool is_separator = follows_blank_ || !layout_.is_double_spaced;
    follows_blank_ = true;

    if (is_separator && !has_marked_samples() && !stacks_.is_empty()) {
      end_sample();
    }
  }

  void read_line(std::string_view line) {
    if (is_comment(line) && !parse_sample_line(line, layout_.is_padded).time_ns) {
      read_header_comment(line, profile_.metadata);
    } else if (!read_as_sample(line) && !read_as_detail(line)) {
      lines_.reject();
      break_stack();
    }
    follows_blank_ = false;
  }

  bool read_as_sample(std::string_view line) {
    const SampleLine sample = parse_sample_line(line, layout_.is_padded);
    if (!layout_.has_times && is_in_call_chain(line, sample)) {
      return false;
    }
    if (const size_t start = line.find("PERF_RECORD_"); start != npos) {
      read_other_record(line.substr(start));
      return true;
    }

    const bool has_marks = layout_.has_times == sample.time_ns.has_value() &&
                           (!layout_.has_events || !sample.event.empty());
    const bool is_source = is_indented(line) && sample.frame.empty() && parse_source_line(line);
    if (!has_marks || (!has_marked_samples() && is_source)) {
      return false;
    }

    begin_sample(sample);
    return true;
  }

  // Without a time, a frame can pass for a sample: `7f00 LazyCompile: f`.
  bool is_in_call_chain(std::string_view line, const SampleLine& as_sample) const {
    if (is_indented_as_frame(line)) {
      return true;
    }

    const bool awaits_frame = takes_frames() && !follows_blank_ && own_frame_.empty();
    return awaits_frame && !layout_.has_events && parse_frame_line(line) &&
           (as_sample.frame.empty() || as_sample.comm.empty());
  }

  // What --show-lost-events and its like add.
  void read_other_record(std::string_view text) {
    constexpr std::string_view lost = "PERF_RECORD_LOST lost ";
    if (text.starts_with(lost)) {
      profile_.diagnostics.lost += parse_integer<uint32_t>(text.substr(lost.size())).value_or(0);
    }
    end_sample();
  }

  bool read_as_detail(std::string_view line) {
    if (is_trailer_line(line)) {
      return true;
    }

    const auto frame = parse_frame_line(line);
    const bool is_surely_frame = frame && (!frame->module.empty() || is_indented_as_frame(line));
    if (const auto source = parse_source_line(line); source && !is_surely_frame) {
      return read_source(line, *source);
    }
    return frame && read_frame(line, *frame);
  }

  bool read_source(std::string_view line, const SourceLine& source) {
    take_own_frame();
    if (state_ != State::after_damage && !stacks_.is_empty()) {
      stacks_.add_source(line, source);
    }
    return state_ == State::after_damage || !stacks_.is_empty();
  }

  bool read_frame(std::string_view line, const FrameLine& frame) {
    const bool is_cut =
        lines_.is_at_end() && has_modules_ && frame.module.empty() && !frame.is_inlined;
    has_modules_ |= !frame.module.empty();

    if (state_ == State::between_samples && !has_marked_samples()) {
      begin_sample({});
    }
    return state_ == State::after_damage || (takes_frames() && !is_cut && stacks_.add_frame(line));
  }

  // What looks like an ip in the sample's line is only one if no call chain follows.
  void take_own_frame() {
    if (takes_frames() && stacks_.is_empty() && stacks_.add_frame(own_frame_)) {
      end_ = StackEnd::no_call_graph;
      state_ = State::after_own_frame;
    }
  }

  // The frames below the line are not the callers of those above it.
  void break_stack() {
    take_own_frame();
    if (takes_frames() && !follows_blank_) {
      end_ = StackEnd::chain_ended;
      state_ = State::after_damage;
    } else if (state_ != State::after_damage) {
      end_sample();
    }
  }

  void begin_sample(const SampleLine& line) {
    end_sample();
    sample_ = {.time_ns = line.time_ns.value_or(0),
               .weight = line.period.value_or(1),
               .thread = tasks_.thread_of({line.pid, "", line.tid, line.comm}),
               .cpu = line.cpu,
               .event = event_of(line)};

    if (__builtin_add_overflow(total_weight_, sample_.weight, &total_weight_)) {
      throw lines_.error("the periods add up to more than 64 bits hold");
    }

    own_frame_ = line.frame;
    state_ = State::in_call_chain;
    end_ = StackEnd::complete;
  }

  void end_sample() {
    if (state_ == State::between_samples) {
      return;
    }

    take_own_frame();
    if (stacks_.is_empty() && end_ == StackEnd::complete) {
      end_ = StackEnd::no_call_graph;
    }
    sample_.stack = stacks_.take_stack(end_, sample_.thread);
    profile_.add_sample(sample_);
    ++profile_.diagnostics.sample_records;
    state_ = State::between_samples;
  }

  EventId event_of(const SampleLine& line) {
    auto& ids = event_ids_[line.period ? 1 : 0];
    const auto [found, is_new] = ids.try_emplace(line.event, profile_.events.size());

    if (is_new && profile_.events.size() == most_events) {
      throw lines_.error(fmt::format("more than {} events", most_events));
    }
    if (is_new) {
      profile_.events.push_back(describe_event(line.event, line.period.has_value()));
    }
    return found->second;
  }

  // After its main thread, or else its first.
  void name_processes() {
    for (const Thread& thread : profile_.threads) {
      Process& process = profile_.processes[thread.process];
      if (process.pid >= 0 && (process.name.empty() || thread.tid == process.pid)) {
        process.name = thread.name;
      }
    }
  }

  Layout layout_;
  Lines lines_;
  Profile& profile_;
  TaskTable tasks_;
  ScriptStacks stacks_;
  std::array<HashMap<std::string_view, EventId>, 2> event_ids_;  // Without and with a period.
  uint64_t total_weight_ = 0;

  State state_ = State::between_samples;
  bool follows_blank_ = false;
  bool has_modules_ = false;
  Sample sample_;
  StackEnd end_ = StackEnd::complete;
  std::string_view own_frame_;
};

}  // namespace

LoadedProfile read_perf_script(Lines lines) {
  LoadedProfile loaded;
  ScriptReader(std::move(lines), loaded).run();
  return loaded;
}

}  // namespace hotlens::text

#include "agent/options.h"

#include <algorithm>
#include <map>
#include <vector>

#include "agent/amounts.h"
#include "agent/output/file_pattern.h"
#include "agent/storage/trace.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

constexpr uint64_t default_wall_interval_ns = 50 * millisecond_ns;

struct Word {
  std::string key;
  std::string value;
  std::string pattern;  // The value, with each `%` still in it.

  Error bad(const std::string& expectation) const {
    return {"bad option '" + key + "=" + value + "': " + expectation};
  }
};

std::vector<Word> split(std::string_view text) {
  std::vector<std::string> pieces(1);
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '%' && index + 1 < text.size()) {
      pieces.back() += text.substr(index++, 2);
    } else if (text[index] == ',') {
      pieces.emplace_back();
    } else {
      pieces.back() += text[index];
    }
  }

  std::vector<Word> words;
  for (const std::string& piece : pieces) {
    const size_t equals = std::min(piece.find('='), piece.size());
    if (!piece.empty()) {
      const std::string pattern = piece.substr(std::min(equals + 1, piece.size()));
      words.push_back({piece.substr(0, equals), expand_pattern(pattern), pattern});
    }
  }
  return words;
}

// The format of `hotlens export` that stands in for an output of async-profiler.
std::optional<std::string> export_format(std::string_view output) {
  static constexpr std::pair<std::string_view, const char*> formats[] = {
      {"collapsed", "folded"}, {"folded", "folded"}, {"traces", "folded"}, {"flat", "folded"},
      {"flamegraph", "html"},  {"tree", "html"},     {"html", "html"},     {"svg", "svg"}};

  for (const auto& [name, format] : formats) {
    if (output == name) {
      return format;
    }
  }
  return std::nullopt;
}

Error only_jfr(const std::string& format) {
  return {
      "the agent writes only JFR: record with file=out.jfr, then run "
      "`hotlens export out.jfr --format " +
      format + "`"};
}

// async-profiler's words for how to print or walk stacks, which JMH passes on. They have no bearing
// on a JFR file, or on this walker.
bool has_no_effect(std::string_view key) {
  constexpr std::string_view keys[] = {"jfr", "threads", "simple", "sig",     "ann",
                                       "lib", "norm",    "cstack", "framebuf"};
  return std::ranges::find(keys, key) != std::end(keys);
}

Failure check_loop(const Options& options) {
  const std::string_view pattern = options.file_pattern;
  const size_t name_start = pattern.rfind('/') + 1;
  const auto varies = [](std::string_view part) {
    return has_field(part, 't') || has_field(part, 'n');
  };

  if (options.loop_ns == 0) {
    const bool has_limit = options.retention.size_bytes != 0 || options.retention.age_ns != 0;
    return has_limit ? Error{"maxsize and maxage need loop=TIME"} : Failure();
  }
  if (!varies(pattern.substr(name_start)) || varies(pattern.substr(0, name_start))) {
    return Error{"loop needs a file with %t or %n in its name and in no folder's: file=app-%t.jfr"};
  }
  if (pattern.find("%n{") != std::string_view::npos) {
    return Error{"%n takes no limit: give maxsize=SIZE or maxage=TIME"};
  }
  return std::nullopt;
}

class Parser {
 public:
  Failure take(const Word& word) {
    static const std::map<std::string, Action, std::less<>> actions = {
        {"start", Action::start},   {"stop", Action::stop},         {"dump", Action::dump},
        {"status", Action::status}, {"counters", Action::counters}, {"version", Action::version}};

    const auto action = actions.find(word.key);
    if (action == actions.end()) {
      return take_setting(word);
    }
    if (options_.action != Action::none) {
      return Error{"give only one of start, stop, dump, status, counters and version"};
    }

    options_.action = action->second;
    return std::nullopt;
  }

  Result<Options> finish() {
    if (options_.action == Action::none) {
      return Error{"say what to do: start, stop, dump, status, counters or version"};
    }
    if (Failure failure = check_loop(options_)) {
      return *failure;
    }

    if (options_.cpu_event.empty() && !has_wall_) {
      if (options_.events.words().empty()) {
        options_.cpu_event = "cpu";
      } else if (Failure failure = options_.events.take_interval(interval_text_)) {
        return *failure;
      }
    }
    options_.cpu_interval = interval_;

    if (has_wall_ && options_.wall_interval_ns == 0) {
      const bool is_alone = options_.cpu_event.empty() && interval_ != 0;
      options_.wall_interval_ns = is_alone ? interval_ : default_wall_interval_ns;
    }
    return options_;
  }

 private:
  static Failure set(uint64_t& setting, const Word& word, Units units, Range<uint64_t> range,
                     const std::string& expectation) {
    setting = parse_amount(word.value, units).value_or(0);
    return range.contains(setting) ? Failure() : word.bad(expectation);
  }

  Failure take_setting(const Word& word) {
    constexpr Range<uint64_t> positive = {1, UINT64_MAX};

    if (EventOptions::has_word(word.key)) {
      return options_.events.take(word.key, word.value);
    }
    if (word.key == "interval") {
      interval_text_ = word.value;
      return set(interval_, word, interval_units, positive, "give a time such as 1ms, or a count");
    }
    if (word.key == "wall") {
      has_wall_ = true;
      return word.value.empty() ? Failure()
                                : set(options_.wall_interval_ns, word, interval_units, positive,
                                      "give a time such as 50ms");
    }
    if (word.key == "timeout") {
      return set(options_.timeout_ns, word, timeout_units, positive, "give a time such as 30s");
    }
    if (word.key == "jstackdepth") {
      return set(options_.depth_limit, word, no_units, {1, deepest_stack + 1},
                 "give a number from 1 to " + std::to_string(deepest_stack));
    }
    if (word.key == "memlimit") {
      return set(options_.memory_limit_bytes, word, size_units, {1 << 20, (uint64_t{16} << 30) + 1},
                 "give a size from 1m to 16g");
    }
    return take_loop_setting(word);
  }

  Failure take_loop_setting(const Word& word) {
    if (word.key == "loop") {
      return set(options_.loop_ns, word, timeout_units, {10 * millisecond_ns, UINT64_MAX},
                 "give a time such as 60s, and at least 10ms");
    }
    if (word.key == "maxsize") {
      return set(options_.retention.size_bytes, word, size_units, {1 << 20, UINT64_MAX},
                 "give a size such as 500m, and at least 1m");
    }
    if (word.key == "maxage") {
      return set(options_.retention.age_ns, word, timeout_units, {1, UINT64_MAX},
                 "give a time such as 24h");
    }
    return take_choice(word);
  }

  Failure take_choice(const Word& word) {
    if (word.key == "event") {
      return take_event(word);
    }
    if (word.key == "file") {
      return take_file(word);
    }
    if (word.key == "signal") {
      return take_signal(word);
    }
    if (word.key == "walker") {
      options_.wants_jvmti = word.value == "jvmti";
      const bool is_known = options_.wants_jvmti || word.value == "vmstructs";
      return is_known ? Failure() : word.bad("give vmstructs or jvmti");
    }
    if (word.key == "optional") {
      options_.optional = word.value.empty() ? Optional::always : Optional::if_folder_is_gone;
      return word.value.empty() || word.value == "folder" ? Failure()
                                                          : word.bad("give folder or no value");
    }
    if (word.key == "reply" || has_no_effect(word.key)) {
      return std::nullopt;
    }

    const auto format = export_format(word.key);
    return format ? only_jfr(*format) : Error{"unknown option '" + word.key + "'"};
  }

  Failure take_event(const Word& word) {
    if (word.value == "wall") {
      has_wall_ = true;
      return std::nullopt;
    }
    if (EventOptions::has_word(word.value)) {
      return options_.events.take(word.value, "");
    }
    if (word.value.empty()) {
      return word.bad(
          "give cpu, wall, alloc, live, lock, nativemem, socket, queue or a perf event");
    }
    if (!options_.cpu_event.empty()) {
      return word.bad("only one of cpu and the perf events can be recorded at a time");
    }

    options_.wants_timers = word.value == "ctimer" || word.value == "itimer";
    options_.cpu_event = options_.wants_timers ? "cpu" : word.value;
    return std::nullopt;
  }

  Failure take_file(const Word& word) {
    const size_t dot = word.value.rfind('.');
    const auto format =
        dot != std::string::npos ? export_format(word.value.substr(dot + 1)) : std::nullopt;
    if (format) {
      return only_jfr(*format);
    }

    options_.file = word.value;
    options_.file_pattern = word.pattern;
    return word.value.empty() ? word.bad("give a path") : Failure();
  }

  // The JVM needs the others, and real-time signals pile up in a thread that blocks them.
  Failure take_signal(const Word& word) {
    constexpr std::array<uint64_t, 7> usable = {SIGUSR1,   SIGALRM, SIGSTKFLT, SIGURG,
                                                SIGVTALRM, SIGPROF, SIGPWR};
    const uint64_t number = parse_amount(word.value, no_units).value_or(0);
    if (std::ranges::find(usable, number) == usable.end()) {
      return word.bad("give one of 10, 14, 16, 23, 26, 27 and 30");
    }

    options_.signal = static_cast<int>(number);
    options_.has_chosen_signal = true;
    return std::nullopt;
  }

  Options options_;
  uint64_t interval_ = 0;
  std::string interval_text_;
  bool has_wall_ = false;
};

}  // namespace

Result<Options> parse_options(std::string_view text) {
  Parser parser;
  for (const Word& word : split(text)) {
    if (Failure failure = parser.take(word)) {
      return *failure;
    }
  }
  return parser.finish();
}

std::string find_reply_path(std::string_view text) {
  for (const Word& word : split(text)) {
    if (word.key == "reply") {
      return word.value;
    }
  }
  return {};
}

}  // namespace hotlens::agent

// The raw layer of the model: what every reader produces and every query reads.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/unwind/stack_end.h"
#include "model/code.h"
#include "model/labels.h"
#include "model/prefix_tree.h"

namespace hotlens {

using EventId = uint16_t;
using ThreadId = uint32_t;
using ProcessId = uint32_t;
using StackId = PrefixTree::Node;

enum class Unit : uint8_t { count, nanoseconds, bytes };

// For JSON, CSV and pprof.
constexpr std::string_view unit_name(Unit unit) {
  if (unit == Unit::nanoseconds) {
    return "nanoseconds";
  }
  return unit == Unit::bytes ? "bytes" : "count";
}

// The event of the time that threads spent off their CPUs.
constexpr std::string_view off_cpu_event = "off-cpu";

struct Event {
  std::string name;         // As the recorder spelt it, with modifiers: `cycles:ppp`.
  std::string source;       // Its type in the file.
  Unit unit = Unit::count;  // Of its weights.

  // True if the number of samples says nothing and only their weights count: for waits, memory,
  // and counters that are read when another event fires.
  bool is_measured_by_weight = false;

  bool is_read_with_another = false;  // A member of a group, sampled when its leader fires.
  bool is_precise = false;            // Samples land on the very instruction that caused the event.
  uint64_t sample_count = 0;
  uint64_t record_count = 0;  // For a format in which one record may stand for many samples.

  // Events of one name that differ in source or part are added up. The parts of `wall` are
  // `running` and `sleeping`.
  std::string part;

  std::string full_name() const { return part.empty() ? name : name + ":" + part; }
  auto identity() const { return std::tie(name, part, source, unit); }
};

// One program run by one pid: an exec starts another.
struct Process {
  int32_t pid = -1;
  std::string name;
};

struct Thread {
  ProcessId process = 0;
  int32_t tid = -1;
  std::string name;  // The last one that it had.
};

struct Sample {
  uint64_t time_ns = 0;
  uint64_t weight = 0;
  StackId stack = 0;
  ThreadId thread = 0;
  int32_t cpu = -1;  // Negative if not recorded.
  EventId event = 0;
  uint32_t count = 1;  // Equal samples that it stands for. The weight is that of them all.
  LabelSetId labels = no_labels;
};

void put_in_time_order(std::vector<Sample>& samples);

// In time order, as far as the recording allows.
struct SampleColumns {
  std::vector<uint64_t> time_ns;
  std::vector<uint64_t> weight;
  std::vector<StackId> stack;
  std::vector<ThreadId> thread;
  std::vector<int32_t> cpu;
  std::vector<EventId> event;
  std::vector<uint32_t> counts;        // Ends after the last that is not one.
  std::vector<LabelSetId> label_sets;  // Ends after the last that has labels.

  // Kept by push_back().
  uint64_t first_time_ns = 0;
  uint64_t last_time_ns = 0;
  bool is_in_time_order = true;

  size_t size() const { return stack.size(); }
  uint32_t count(size_t sample) const { return sample < counts.size() ? counts[sample] : 1; }
  LabelSetId labels(size_t sample) const {
    return sample < label_sets.size() ? label_sets[sample] : no_labels;
  }

  Sample at(size_t row) const;
  void push_back(const Sample& sample);
  void put_in_time_order();
};

// The keys are locations. There is one root for each way a walk can end, so a stack always carries
// the reason.
class StackTree : public PrefixTree {
 public:
  StackTree() : PrefixTree(stack_end_count) {}

  static StackId root(StackEnd end) { return static_cast<StackId>(end); }
  static StackEnd end_of_root(StackId root) { return static_cast<StackEnd>(root); }
};

struct RecordedBuildId {
  std::string path;
  BuildId build_id;
};

// What recorded the JVMs of a profile.
enum class JvmRecorder : uint8_t { none, agent, jdk, other };

// Fields are empty where the recording does not say.
struct Metadata {
  std::string file_name;
  std::string command;
  std::string hostname;
  std::string os_release;
  std::string architecture;
  std::string cpu;
  std::string recorder;
  std::vector<std::string> exported_from;  // The files that an export of ours was made of.
  std::vector<RecordedBuildId> build_ids;
  JvmRecorder jvm_recorder = JvmRecorder::none;
  uint32_t stack_copy_size = 0;  // The most bytes that perf was asked to copy with a sample.

  // For when the times of the samples do not tell. The start counts from 1970.
  uint64_t start_wall_ns = 0;
  uint64_t duration_ns = 0;
};

// Samples that were lost just before this time.
struct Loss {
  uint64_t time_ns = 0;
  uint64_t samples = 0;
};

// What went missing, and what was odd about the input.
struct Diagnostics {
  uint64_t sample_records = 0;  // One record may hold a sample of each event of a group.
  uint64_t lost = 0;
  uint64_t lost_in_jvms = 0;  // A part of `lost`.
  std::vector<Loss> losses;   // The part of `lost` whose time is known.
  uint64_t throttles = 0;
  std::map<std::string, uint64_t> oddities;  // By description.
  std::vector<std::string> warnings;         // Every command prints these.
  std::vector<std::string> notes;            // Only `check` prints these.
  std::map<std::string, uint64_t> counters;  // The JVM agent's own.
  bool is_safepoint_biased = false;
};

struct Profile {
  Metadata metadata;
  Diagnostics diagnostics;

  std::vector<Event> events;
  std::vector<Process> processes;
  std::vector<Thread> threads;
  std::vector<Code> codes;
  std::vector<Location> locations;  // Sorted by code, then by the address that is looked up.
  StackTree stacks;
  LabelTable labels;
  SampleColumns samples;

  void add_sample(const Sample& sample);

  // A reader's last step. Sorts the locations, which makes their numbers independent of the order
  // in which workers found them.
  void finish();

  // The pieces of code that any stack enters, in order.
  std::vector<CodeId> used_codes() const;

  // The times of the first and the last sample.
  std::pair<uint64_t, uint64_t> time_span() const {
    return {samples.first_time_ns, samples.last_time_ns};
  }

  // Whether the times of the samples count from 1970, rather than from a boot.
  bool has_wall_times() const;

  // Zero if not known.
  uint64_t start_wall_ns() const {
    return has_wall_times() ? samples.first_time_ns : metadata.start_wall_ns;
  }
  uint64_t duration_ns() const {
    return samples.last_time_ns != 0 ? samples.last_time_ns - samples.first_time_ns
                                     : metadata.duration_ns;
  }
};

}  // namespace hotlens

#include "exchange/firefox.h"

#include <algorithm>
#include <set>

#include "exchange/firefox_tables.h"
#include "exchange/json_text.h"
#include "exchange/thread_samples.h"

namespace hotlens {
namespace {

// See docs-developer/CHANGELOG-formats.md of the profiler. It upgrades all earlier versions.
constexpr int processed_version = 70;
constexpr int gecko_version = 36;

constexpr double nanoseconds_per_millisecond = 1e6;
constexpr size_t most_shown_threads = 20;

// The profiler weighs samples by their number, by time or by bytes.
enum class Weighing : uint8_t { samples, events, milliseconds, bytes };

Weighing choose_weighing(const Selection& selection) {
  const Measure& measure = selection.measures().front();
  if (measure.unit == Unit::bytes) {
    return Weighing::bytes;
  }

  // Numbers of samples give the right shares only if all have one period.
  const uint64_t period = measure.total.weight / measure.total.samples;
  bool has_one_period = !measure.is_measured_by_weight;
  selection.for_each_sample(
      [&](size_t, size_t, Cost cost) { has_one_period &= cost.weight == cost.samples * period; });

  if (has_one_period) {
    return Weighing::samples;
  }
  return measure.unit == Unit::nanoseconds ? Weighing::milliseconds : Weighing::events;
}

class FirefoxWriter {
 public:
  FirefoxWriter(const Selection& selection, bool has_full_names, Output& output)
      : profile_(selection.profile()),
        measure_(selection.measures().front()),
        output_(output),
        tables_(selection, has_full_names),
        threads_(samples_by_thread(selection, 0)),
        weighing_(choose_weighing(selection)) {}

  void run() {
    write_meta();
    tables_.write(output_);

    output_.write(",\n\"threads\":[");
    for (const ThreadSamples& thread : threads_) {
      output_.write(&thread == &threads_.front() ? "" : ",\n");
      write_thread(thread);
    }
    output_.write("]}\n");
  }

 private:
  bool has_times() const { return profile_.time_span().second != 0; }

  double interval_ms() const {
    const bool is_clock = measure_.unit == Unit::nanoseconds && !measure_.is_measured_by_weight;
    const double period_ns = static_cast<double>(measure_.total.weight) / measure_.total.samples;
    return is_clock && period_ns >= 1 ? period_ns / nanoseconds_per_millisecond : 1;
  }

  void write_meta() {
    const Metadata& metadata = profile_.metadata;

    output_.print(
        R"({{"meta":{{"version":{},"preprocessedProfileVersion":{},"interval":{},"startTime":{},)"
        R"("product":{},"arguments":{},"oscpu":{},"CPUName":{},"categories":{},)",
        gecko_version, processed_version, interval_ms(),
        profile_.start_wall_ns() / nanoseconds_per_millisecond,
        json_string(fmt::format("{} ({})", file_name_of(metadata.file_name), measure_.name)),
        json_string(metadata.command), json_string(metadata.os_release), json_string(metadata.cpu),
        firefox::categories());
    output_.write(
        R"("importedFrom":"hotlens","processType":0,"stackwalk":1,"markerSchema":[],)"
        R"("symbolicated":true,"symbolicationNotSupported":true,"usesOnlyOneStackType":true,)"
        R"("sourceCodeIsNotOnSearchfox":true,"keepProfileThreadOrder":true,)"
        R"("initialSelectedThreads":[0],)");

    write_json_array(
        "initialVisibleThreads", std::min(threads_.size(), most_shown_threads),
        [](size_t index) { return index; }, output_);
    output_.write("},\n");
  }

  // Tracks are told apart by their ids, which repeat after an exec and across hosts.
  static std::string unique_id(int32_t id, uint32_t index, std::map<int32_t, uint32_t>& owners) {
    const bool is_owner = owners.try_emplace(id, index).first->second == index;
    return is_owner ? fmt::format("{}", std::max(id, 0)) : fmt::format("{}.{}", id, index);
  }

  void write_thread(const ThreadSamples& samples) {
    const Thread& thread = profile_.threads[samples.thread];
    const Process& process = profile_.processes[thread.process];
    const bool is_main =
        thread.tid == process.pid && has_main_thread_.insert(thread.process).second;

    output_.print(R"({{"name":{},"processName":{},"pid":"{}","tid":"{}","isMainThread":{},)",
                  json_string(thread.name.empty() ? measure_.name : thread.name),
                  json_string(process.name),
                  unique_id(std::max(process.pid, 0), thread.process, pid_owners_),
                  unique_id(std::max(thread.tid, 0), samples.thread, tid_owners_), is_main);
    output_.write(
        R"("processType":"default","processStartupTime":0,"processShutdownTime":null,)"
        R"("registerTime":0,"unregisterTime":null,"pausedRanges":[],"markers":{"length":0,)"
        R"("data":[],"name":[],"startTime":[],"endTime":[],"phase":[],"category":[]},)");

    write_samples(samples.rows);
    output_.write("}");
  }

  void write_samples(const std::vector<uint32_t>& rows) {
    const SampleColumns& columns = profile_.samples;
    const auto column = [&](std::string_view name, auto value_of) {
      output_.write(",");
      write_json_array(
          name, rows.size(), [&](size_t index) { return value_of(rows[index]); }, output_);
    };

    output_.print(R"("samples":{{"length":{},"weightType":"{}")", rows.size(),
                  weighing_ == Weighing::milliseconds ? "tracing-ms"
                  : weighing_ == Weighing::bytes      ? "bytes"
                                                      : "samples");
    column("stack", [&](uint32_t row) { return tables_.index_of(columns.stack[row]); });

    // Samples without times follow each other.
    double next_ms = 0;
    column("time", [&](uint32_t row) {
      return has_times()
                 ? (columns.time_ns[row] - columns.first_time_ns) / nanoseconds_per_millisecond
                 : std::exchange(next_ms, next_ms + interval_ms() * columns.count(row));
    });

    if (weighing_ == Weighing::milliseconds) {
      column("weight",
             [&](uint32_t row) { return columns.weight[row] / nanoseconds_per_millisecond; });
    } else {
      column("weight", [&](uint32_t row) {
        return weighing_ == Weighing::samples ? columns.count(row) : columns.weight[row];
      });
    }
    output_.write("}");
  }

  const Profile& profile_;
  const Measure& measure_;
  Output& output_;
  firefox::Tables tables_;
  std::vector<ThreadSamples> threads_;
  Weighing weighing_;

  std::map<int32_t, uint32_t> pid_owners_;
  std::map<int32_t, uint32_t> tid_owners_;
  std::set<ProcessId> has_main_thread_;
};

}  // namespace

void write_firefox(const Selection& selection, bool has_full_names, Output& output) {
  FirefoxWriter(selection, has_full_names, output).run();
}

}  // namespace hotlens

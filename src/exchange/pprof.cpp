#include "exchange/pprof.h"

#include <libdeflate.h>

#include <memory>

#include "exchange/pprof_tables.h"
#include "sources/merge/repeats.h"
#include "sources/pprof/metadata_comments.h"
#include "support/error.h"

namespace hotlens::pprof {
namespace {

// Level 6 saves a few percent, in several times the time.
constexpr int gzip_level = 3;
constexpr size_t largest_message = INT32_MAX;

struct SampleKey {
  FrameStacks::Node node = 0;
  ThreadId thread = 0;
  int32_t cpu = -1;
  LabelSetId labels = no_labels;
  uint32_t measure = 0;

  size_t hash() const {
    return mix_bits(pair_key(node, thread) ^ mix_bits(pair_key(labels, cpu) + measure));
  }
  friend bool operator==(const SampleKey& left, const SampleKey& right) = default;
};

using Sums = std::vector<std::pair<SampleKey, Cost>>;

Sums sum_samples(const Selection& selection, const FrameStacks& stacks) {
  const SampleColumns& columns = selection.profile().samples;
  HashMap<SampleKey, size_t> rows;
  Sums sums;

  selection.for_each_sample([&](size_t sample, uint32_t measure, Cost cost) {
    const SampleKey key = {stacks.node_of(columns.stack[sample]), columns.thread[sample],
                           columns.cpu[sample], columns.labels(sample), measure};
    const auto [found, is_new] = rows.try_emplace(key, sums.size());
    if (is_new) {
      sums.emplace_back(key, Cost());
    }
    sums[found->second].second += cost;
  });

  // Neighbours in the tree share their callers, which makes the file smaller and quicker to read.
  std::ranges::stable_sort(sums, {}, [](const auto& entry) { return entry.first.node; });
  return sums;
}

class Writer {
 public:
  Writer(const Selection& selection, bool has_full_names, std::string& buffer)
      : selection_(selection),
        profile_(selection.profile()),
        measures_(selection.measures()),
        stacks_(selection),
        tables_(selection, stacks_, has_full_names),
        message_(buffer) {}

  void run() {
    add_columns();
    add_facts();

    for (const auto& [key, cost] : sum_samples(selection_, stacks_)) {
      add_sample(key, cost);
    }
    tables_.write(message_);
  }

 private:
  using SampleMessage = protozero::pbf_builder<SampleField>;

  void add_value_type(ProfileField field, std::string_view name, Unit unit) {
    protozero::pbf_builder<ValueTypeField> type(message_, field);
    type.add_uint64(ValueTypeField::type, tables_.string(name));
    type.add_uint64(ValueTypeField::unit, tables_.string(unit_name(unit)));
  }

  void add_comment(std::string_view key, std::string_view value) {
    message_.add_uint64(ProfileField::comment,
                        tables_.string(fmt::format("{}{}={}", comment_opening, key, value)));
  }

  // What folded stacks count is called `samples` already.
  bool has_one_column() const {
    return measures_.size() == 1 && measures_[0].name == samples_column;
  }

  void add_columns() {
    size_t columns = 0;

    for (const Measure& measure : measures_) {
      if (!has_one_column()) {
        add_value_type(ProfileField::sample_type,
                       measures_.size() == 1 ? std::string(samples_column)
                                             : measure.name + std::string(count_column_ending),
                       Unit::count);
        ++columns;
      }

      add_value_type(ProfileField::sample_type, measure.name, measure.unit);
      if (measure.is_measured_by_weight) {
        add_comment(by_weight_comment, std::to_string(columns));
      }
      ++columns;
    }
    values_.resize(columns);

    const Measure& first = measures_.front();
    message_.add_uint64(ProfileField::default_sample_type, tables_.string(first.name));
    add_value_type(ProfileField::period_type, first.name, first.unit);
    message_.add_uint64(ProfileField::period,
                        first.total.weight / std::max<uint64_t>(first.total.samples, 1));
  }

  void add_facts() {
    message_.add_uint64(ProfileField::time_nanos, profile_.start_wall_ns());
    message_.add_uint64(ProfileField::duration_nanos, profile_.duration_ns());

    for (const auto& [key, field] : metadata_comments) {
      if (!(profile_.metadata.*field).empty()) {
        add_comment(key, profile_.metadata.*field);
      }
    }
    for (const std::string& path : selection_.loaded().files) {
      add_comment(source_comment, describe_source(path));
    }
    if (profile_.diagnostics.lost != 0) {
      add_comment(lost_comment, std::to_string(profile_.diagnostics.lost));
    }
  }

  void add_sample(const SampleKey& key, const Cost& cost) {
    if (cost.weight > INT64_MAX) {
      throw Error("{}: its weights are too large for pprof", profile_.metadata.file_name);
    }

    locations_.clear();
    tables_.list_locations(key.node, locations_);

    std::ranges::fill(values_, 0);
    values_[2 * key.measure] = cost.samples;
    values_[has_one_column() ? 0 : 2 * key.measure + 1] = cost.weight;

    SampleMessage sample(message_, ProfileField::sample);
    sample.add_packed_uint32(SampleField::location_id, locations_.begin(), locations_.end());
    sample.add_packed_uint64(SampleField::value, values_.begin(), values_.end());

    const Thread& thread = profile_.threads[key.thread];
    const Process& process = profile_.processes[thread.process];
    add_id(sample, pid_label, process.pid);
    add_id(sample, tid_label, thread.tid);
    add_id(sample, cpu_label, key.cpu);
    add_name(sample, process_label, process.name);
    add_name(sample, thread_label, thread.name);

    for (const LabelId label : profile_.labels.labels_of(key.labels)) {
      add_text(sample, profile_.labels[label].key, profile_.labels[label].value);
    }
  }

  void add_id(SampleMessage& sample, std::string_view key, int32_t id) {
    if (id >= 0) {
      protozero::pbf_builder<LabelField> label(sample, SampleField::label);
      label.add_uint64(LabelField::key, tables_.string(key));
      label.add_uint64(LabelField::number, id);

      // pprof drops a zero that has no unit.
      label.add_uint64(LabelField::unit, tables_.string(key));
    }
  }

  void add_name(SampleMessage& sample, std::string_view key, std::string_view name) {
    if (!name.empty()) {
      add_text(sample, key, name);
    }
  }

  void add_text(SampleMessage& sample, std::string_view key, std::string_view text) {
    protozero::pbf_builder<LabelField> label(sample, SampleField::label);
    label.add_uint64(LabelField::key, tables_.string(key));
    label.add_uint64(LabelField::text, tables_.string(text));
  }

  const Selection& selection_;
  const Profile& profile_;
  const std::vector<Measure>& measures_;
  FrameStacks stacks_;
  Tables tables_;
  ProfileMessage message_;

  std::vector<uint32_t> locations_;
  std::vector<uint64_t> values_;
};

void write_gzipped(std::string_view content, Output& output) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(gzip_level), libdeflate_free_compressor);
  if (!compressor) {
    throw std::bad_alloc();
  }

  const Pages packed =
      Pages::allocate(libdeflate_gzip_compress_bound(compressor.get(), content.size()));
  const size_t size = libdeflate_gzip_compress(compressor.get(), content.data(), content.size(),
                                               packed.bytes().data(), packed.bytes().size());
  output.write_directly(packed.bytes().first(size));
}

}  // namespace
}  // namespace hotlens::pprof

namespace hotlens {

void write_pprof(const Selection& selection, bool has_full_names, Output& output) {
  std::string message;
  pprof::Writer(selection, has_full_names, message).run();

  if (message.size() > pprof::largest_message) {
    throw Error(
        "{}: too large for pprof's format, which ends at 2 GiB. Filter it: --time, --thread",
        selection.profile().metadata.file_name);
  }
  pprof::write_gzipped(message, output);
}

}  // namespace hotlens

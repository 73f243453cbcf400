#include "fleet/parquet.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/diff/stable_name.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace hotlens::fleet {
namespace {

using Json = nlohmann::json;

// The samples come as numbers, and are joined here with the few things that those stand for.
// Version 2 stores times as differences. For frame ids that would hide from zstd what sorted stacks
// have in common, and triple their size.
constexpr std::string_view script = R"sql(
CREATE TABLE frame_rows AS FROM read_json('{frame_rows}', format = 'nd', {long_lines}, columns = {{
  index: INT, frame_id: BIGINT, function: VARCHAR, full_name: VARCHAR, stable_name: VARCHAR,
  module: VARCHAR, file: VARCHAR, line: INT, inlined: BOOLEAN}});
COPY (SELECT * EXCLUDE (index) FROM frame_rows ORDER BY module, full_name, file, line, inlined)
  TO '{frames}' ({options}, PARQUET_VERSION v2);

SET VARIABLE frame_ids = (SELECT list(frame_id ORDER BY index) FROM frame_rows);
COPY (
  SELECT stack_id, incomplete, len(indexes)::INT AS depth,
         [getvariable('frame_ids')[index] FOR index IN indexes] AS frame_ids
  FROM read_json('{stack_rows}', format = 'nd', {long_lines},
                 columns = {{stack_id: BIGINT, incomplete: VARCHAR, indexes: 'INT[]'}})
  ORDER BY indexes
) TO '{stacks}' ({options}, PARQUET_VERSION v1);

CREATE TABLE numbers AS FROM read_csv('{sample_rows}', auto_detect = false, header = false,
  columns = {{time_ns: BIGINT, context: INT, cpu: INT, stack_id: BIGINT, samples: BIGINT,
              weight: BIGINT}});
CREATE TABLE contexts AS FROM read_json('{context_rows}', format = 'nd', {long_lines}, columns = {{
  context: INT, event: VARCHAR, part: VARCHAR, unit: VARCHAR, labels: 'MAP(VARCHAR, VARCHAR)',
  pid: INT, process: VARCHAR, tid: INT, thread: VARCHAR}});
{forget_known}
COPY (
  SELECT time_ns, event, part, unit, samples, weight, stack_id, labels, pid, process, tid, thread,
         CASE WHEN cpu >= 0 THEN cpu END AS cpu, ({recording})::BIGINT AS recording
  FROM numbers JOIN contexts USING (context)
  ORDER BY context, time_ns
) TO '{samples}' ({options}, PARQUET_VERSION v2);
SELECT coalesce(sum(samples), 0) FROM numbers;
)sql";

constexpr std::string_view forget_known = R"sql(
DELETE FROM numbers USING contexts, read_parquet([{}], hive_partitioning = false) AS known
WHERE numbers.context = contexts.context AND numbers.time_ns = known.time_ns
  AND contexts.tid IS NOT DISTINCT FROM known.tid AND contexts.event = known.event;
)sql";

constexpr std::string_view parquet_options = "FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false";

// A file of rows for DuckDB to read.
class Rows {
 public:
  Rows() : output_(file_.duplicate()) {}

  Output& output() { return output_; }
  void add(const Json& row) {
    output_.write(row.dump(-1, ' ', false, Json::error_handler_t::replace));
    output_.write("\n");
  }

  const File* finish() {
    output_.commit();
    return &file_;
  }
  std::string path() const { return path_of(file_); }

 private:
  File file_ = File::temporary();
  Output output_;
};

Json text_or_null(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

Json id_or_null(int32_t id) {
  return id < 0 ? Json() : Json(id);
}

// What many samples have in common.
struct Context {
  ThreadId thread = 0;
  LabelSetId labels = no_labels;
  EventId event = 0;

  size_t hash() const { return mix_bits(pair_key(thread, labels)) + event; }
  friend bool operator==(const Context& left, const Context& right) = default;
};

class RowWriter {
 public:
  explicit RowWriter(const Recording& recording)
      : recording_(recording),
        profile_(recording.loaded().profile),
        frame_numbers_(recording.stacks().frames().size()) {}

  void add_sample(size_t sample) {
    const SampleColumns& columns = profile_.samples;
    if (columns.weight[sample] > INT64_MAX) {
      throw Error("{}: a sample weighs more than {}", profile_.metadata.file_name, INT64_MAX);
    }

    const Context context = {columns.thread[sample], columns.labels(sample), columns.event[sample]};
    const auto [found, is_new] = contexts_.try_emplace(context, contexts_.size());
    if (is_new) {
      add_context(context, found->second);
    }

    const int64_t stack_id = recording_.stacks().id_of(columns.stack[sample]);
    if (seen_stacks_.try_emplace(stack_id).second) {
      add_stack(columns.stack[sample]);
    }

    samples.output().print("{},{},{},{},{},{}\n", recording_.wall_time_ns(sample), found->second,
                           columns.cpu[sample], stack_id, columns.count(sample),
                           columns.weight[sample]);
  }

  Rows samples;
  Rows contexts;
  Rows stacks;
  Rows frames;

 private:
  void add_context(const Context& context, uint32_t number) {
    const Event& event = profile_.events[context.event];
    const Thread& thread = profile_.threads[context.thread];
    const Process& process = profile_.processes[thread.process];

    // Two keys may become one once their bytes are valid.
    Json labels = Json::object();
    for (const auto& [key, value] : recording_.labels_of(context.labels)) {
      labels[valid_text(key)] = value;
    }

    contexts.add({{"context", number},
                  {"event", recording_.event_name(context.event)},
                  {"part", text_or_null(event.part)},
                  {"unit", unit_name(event.unit)},
                  {"labels", labels},
                  {"pid", id_or_null(process.pid)},
                  {"process", text_or_null(process.name)},
                  {"tid", id_or_null(thread.tid)},
                  {"thread", text_or_null(thread.name)}});
  }

  void add_stack(StackId stack) {
    const StackEnd end = recording_.stacks().list_frames(stack, indexes_);
    for (uint32_t& index : indexes_) {
      index = number_of_frame(index);
    }

    const Json incomplete = end != StackEnd::complete ? Json(describe(end)) : Json();
    stacks.output().print("{{\"stack_id\":{},\"incomplete\":{},\"indexes\":[{}]}}\n",
                          recording_.stacks().id_of(stack), incomplete.dump(),
                          fmt::join(indexes_, ","));
  }

  // Counted from one, in the order of first use.
  uint32_t number_of_frame(uint32_t index) {
    if (frame_numbers_[index] != 0) {
      return frame_numbers_[index];
    }

    const Resolution& resolution = recording_.loaded().resolution;
    const auto& [frame, is_inlined, id] = recording_.stacks().frames()[index];
    const Function& function = resolution.functions[frame.function];

    frames.add({{"index", frame_numbers_[index] = ++frame_count_},
                {"frame_id", id},
                {"function", function.name},
                {"full_name", recording_.stacks().full_name(frame.function)},
                {"stable_name", diff::stable_name(function.name)},
                {"module", profile_.codes[function.code].name()},
                {"file", text_or_null(resolution.files[frame.file])},
                {"line", frame.line != 0 ? Json(frame.line) : Json()},
                {"inlined", is_inlined}});
    return frame_count_;
  }

  const Recording& recording_;
  const Profile& profile_;

  HashMap<Context, uint32_t> contexts_;
  HashMap<int64_t, bool> seen_stacks_;
  std::vector<uint32_t> frame_numbers_;
  uint32_t frame_count_ = 0;
  std::vector<uint32_t> indexes_;
};

std::string statement_to_forget(const KnownSamples& known) {
  std::vector<std::string> paths;
  for (const std::string& name : known.names) {
    paths.push_back(literal(path_of(known.folder) + "/" + name));
  }
  return paths.empty() ? "" : fmt::format(forget_known, fmt::join(paths, ", "));
}

}  // namespace

ParquetFiles make_parquet(const DuckDb& duckdb, const Recording& recording, const Piece& piece,
                          const KnownSamples& known) {
  RowWriter rows(recording);
  for (const uint32_t sample : piece.samples) {
    rows.add_sample(sample);
  }

  ParquetFiles files;
  std::vector<const File*> shared = {
      rows.samples.finish(), rows.contexts.finish(), rows.stacks.finish(), rows.frames.finish(),
      &files.samples,        &files.stacks,          &files.frames};
  if (!known.names.empty()) {
    shared.push_back(&known.folder);
  }

  using fmt::arg;
  const std::string printed = duckdb.run(
      fmt::format(script, arg("sample_rows", rows.samples.path()),
                  arg("context_rows", rows.contexts.path()), arg("stack_rows", rows.stacks.path()),
                  arg("frame_rows", rows.frames.path()), arg("samples", path_of(files.samples)),
                  arg("stacks", path_of(files.stacks)), arg("frames", path_of(files.frames)),
                  arg("long_lines", "maximum_object_size = 33554432"),
                  arg("options", parquet_options), arg("recording", piece.content.id()),
                  arg("forget_known", statement_to_forget(known))),
      shared);

  const auto count = parse_integer<uint64_t>(trim(printed));
  if (!count) {
    throw Error("DuckDB printed something unexpected: {}", trim(printed).substr(0, 200));
  }
  files.sample_count = *count;
  return files;
}

}  // namespace hotlens::fleet

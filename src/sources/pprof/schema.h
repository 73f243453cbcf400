// The field numbers of pprof's profile.proto, and what hotlens adds to the format by convention.
#pragma once

#include <cstdint>
#include <string_view>

namespace hotlens::pprof {

enum class ProfileField : uint32_t {
  sample_type = 1,
  sample,
  mapping,
  location,
  function,
  string_table,
  drop_frames,
  keep_frames,
  time_nanos,
  duration_nanos,
  period_type,
  period,
  comment,
  default_sample_type,
  doc_url,
};

enum class ValueTypeField : uint32_t { type = 1, unit };
enum class SampleField : uint32_t { location_id = 1, value, label };
enum class LabelField : uint32_t { key = 1, text, number, unit };
enum class LocationField : uint32_t { id = 1, mapping_id, address, line };
enum class LineField : uint32_t { function_id = 1, line };
enum class FunctionField : uint32_t { id = 1, name, system_name, filename, start_line };

enum class MappingField : uint32_t {
  id = 1,
  memory_start,
  memory_limit,
  file_offset,
  filename,
  build_id,
  has_functions,
  has_filenames,
  has_line_numbers,
  has_inline_frames,
};

// The column that counts the samples of all others, and the ending of one that counts those of the
// next. These, and the labels below, are what Google's perf_to_profile writes.
constexpr std::string_view samples_column = "samples";
constexpr std::string_view count_column_ending = "_sample";

constexpr std::string_view pid_label = "pid";
constexpr std::string_view tid_label = "tid";
constexpr std::string_view cpu_label = "cpu";
constexpr std::string_view process_label = "comm";
constexpr std::string_view thread_label = "thread_comm";

// pprof does not show comments that start with `#`. Ours go on with KEY=VALUE.
constexpr std::string_view comment_opening = "#hotlens ";
constexpr std::string_view lost_comment = "lost";
constexpr std::string_view source_comment = "made of";
constexpr std::string_view by_weight_comment = "by weight";  // The value is a column's number.

}  // namespace hotlens::pprof

// The parts of perf's ABI that <linux/perf_event.h> lacks: perf.data's own structures, and
// additions newer than the build machine's headers. See perf's perf.data-file-format.txt.
#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace hotlens::perf {

constexpr std::string_view file_magic = "PERFILE2";
constexpr uint64_t pipe_header_size = 16;

struct FileSection {
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct FileHeader {
  std::array<char, 8> magic{};
  uint64_t size = 0;
  uint64_t attribute_size = 0;  // A perf_event_attr and the FileSection of its ids.
  FileSection attributes;
  FileSection data;  // Its size stays zero until perf finishes.
  FileSection event_types;
  std::array<uint64_t, 4> features{};
};

enum Feature : uint32_t {
  feature_tracing_data = 1,
  feature_build_id = 2,
  feature_hostname = 3,
  feature_os_release = 4,
  feature_version = 5,
  feature_architecture = 6,
  feature_cpu_count = 7,
  feature_cpu_description = 8,
  feature_command_line = 11,
  feature_event_description = 12,
  feature_sample_times = 21,
  feature_directory_format = 24,
  feature_compression = 27,
  feature_clock_data = 29,
};

// Types from `record_attribute` on are perf's own, and carry no sample id.
enum RecordType : uint32_t {
  record_deferred_call_chain = 22,
  record_attribute = 64,
  record_event_type = 65,
  record_tracing_data = 66,
  record_build_id = 67,
  record_finished_round = 68,
  record_id_index = 69,
  record_auxtrace = 71,
  record_event_update = 78,
  record_feature = 80,
  record_compressed = 81,
  record_finished_init = 82,
  record_compressed_aligned = 83,
  record_bpf_metadata = 84,
};

constexpr uint64_t event_update_name = 2;
constexpr uint16_t misc_build_id_has_size = 1 << 15;
constexpr uint16_t misc_lost_to_filter = 1 << 15;
constexpr uint64_t branch_has_counters = 1 << 19;
constexpr uint64_t context_user_deferred = -640;

// The kernel's default for perf_event_max_stack.
constexpr uint16_t default_max_stack = 127;

}  // namespace hotlens::perf

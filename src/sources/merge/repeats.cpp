#include "sources/merge/repeats.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "support/error.h"
#include "support/file.h"
#include "support/terminal.h"

namespace hotlens {
namespace {

template <typename Column>
uint64_t hash_of(const Column& column) {
  return XXH3_64bits(column.data(), column.size() * sizeof column.front());
}

// No two runs agree in the times of all their samples.
uint64_t fingerprint(const Profile& profile) {
  const SampleColumns& samples = profile.samples;
  return mix_bits(mix_bits(hash_of(samples.time_ns)) ^ hash_of(samples.thread)) ^
         mix_bits(hash_of(samples.weight) + hash_of(profile.metadata.hostname));
}

// Of what `perf script` is sure to keep: the span in microseconds.
uint64_t rough_print(const SampleColumns& samples) {
  return mix_bits(mix_bits(samples.first_time_ns / 1000) + samples.last_time_ns / 1000);
}

}  // namespace

std::string describe_source(const std::string& path) {
  const auto status = path != "-" ? file_status(path) : std::nullopt;
  return status && status->is_regular
             ? fmt::format("{} ({} bytes)", printable(file_name_of(path)), status->size)
             : "";
}

bool Repeats::is_export(const ListedFile& file, const Profile& profile) {
  const std::vector<std::string>& own_sources = profile.metadata.exported_from;
  if (!file.is_from_folder || own_sources.empty()) {
    return false;
  }

  if (sources_.empty()) {
    for (const ListedFile& other : files_) {
      sources_.insert(describe_source(other.path));
    }
  }

  const size_t present = std::ranges::count_if(
      own_sources, [this](const std::string& name) { return sources_.contains(name); });
  if (present != 0 && present != own_sources.size()) {
    throw Error(
        "{}: it was exported from {} files, of which {} would count twice. Move those or the "
        "export away, or name the files to read.",
        file.path, own_sources.size(), present);
  }
  return present != 0;
}

bool Repeats::is_copy(const Profile& profile) {
  if (profile.samples.first_time_ns == profile.samples.last_time_ns) {
    return false;
  }

  const bool is_text = profile.events.front().source == "perf script";
  const bool was_text =
      is_text_by_rough_print_.try_emplace(rough_print(profile.samples), is_text).first->second;
  return was_text != is_text || !fingerprints_.insert(fingerprint(profile)).second;
}

}  // namespace hotlens

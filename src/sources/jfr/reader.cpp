#include "sources/jfr/reader.h"

#include <map>

#include "sources/jfr/chunk_pipeline.h"
#include "sources/jfr/findings.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::jfr {
namespace {

Origin origin_of(const std::vector<MergedChunk>& chunks) {
  uint64_t end_ns = 0;
  for (const MergedChunk& chunk : chunks) {
    end_ns = std::max(end_ns, chunk.clock.start_ns + chunk.clock.duration_ns);
  }
  return {.ended = WallTime(std::chrono::nanoseconds(end_ns))};
}

// Two dumps of one recording share the chunks that they overlap in.
void drop_copies(std::vector<ChunkSource>& sources, Diagnostics& diagnostics) {
  std::map<std::pair<uint64_t, uint64_t>, ChunkSource> by_start;

  const size_t copies = std::erase_if(sources, [&](const ChunkSource& source) {
    const Clock& clock = source.place.clock;
    const ChunkSource& first =
        by_start.try_emplace({clock.start_ns, clock.start_ticks}, source).first->second;
    return first.file_name != source.file_name &&
           as_text(first.place.bytes) == as_text(source.place.bytes);
  });

  if (copies != 0) {
    diagnostics.oddities["JFR chunks that another file holds too, skipped"] += copies;
  }
}

}  // namespace

bool recognises(const Input& input) {
  return input.head().starts_with(chunk_magic);
}

void check_version(const Input& input) {
  ByteCursor cursor(as_bytes(input.head()), chunk_magic.size());
  const int major = __builtin_bswap16(cursor.read<uint16_t>());
  const int minor = __builtin_bswap16(cursor.read<uint16_t>());

  if (cursor.ok() && (major == 0 || major > major_version)) {
    throw Error("{}: at offset 4: JFR version {}.{} is not read, only 1 and 2{}", input.name(),
                major, minor, major == 0 ? ". This one is from Oracle's JDK 7 or 8." : "");
  }
}

void add_recordings(std::span<const NamedBytes> files, const LoadContext& context,
                    LoadedProfile& loaded) {
  Findings findings(loaded.profile);
  std::vector<ChunkSource> sources;

  for (const NamedBytes& file : files) {
    const FileLayout layout = find_chunks(file.bytes);
    findings.note_stray_bytes(file.name, layout.stray_bytes);
    for (const ChunkPlace& place : layout.chunks) {
      sources.push_back({file.name, place, file.outer_pid, file.is_one_of_many});
    }
  }
  drop_copies(sources, loaded.profile.diagnostics);

  StackMerger stacks(loaded);
  const bool keeps_ticks = !loaded.profile.events.empty();
  std::vector<MergedChunk> chunks = read_chunks(sources, keeps_ticks, context, stacks, findings);

  stacks.finish({context.search, origin_of(chunks)});
  merge_samples(std::move(chunks), loaded.profile);
  findings.finish();
}

LoadedProfile read(const Input& input, const LoadContext& context) {
  check_version(input);
  const MappedFile file = input.map();
  const NamedBytes content = {input.name(), file.bytes()};

  LoadedProfile loaded;
  add_recordings({&content, 1}, context, loaded);
  file.verify();

  // Only a chunk that was read names its recorder.
  if (loaded.profile.metadata.recorder.empty()) {
    throw Error("{}", loaded.profile.diagnostics.warnings.back());
  }
  return loaded;
}

}  // namespace hotlens::jfr

// Turns a piece of a recording into the Parquet files of the three tables.
#pragma once

#include "fleet/duckdb.h"
#include "fleet/recording.h"

namespace hotlens::fleet {

// Files without names.
struct ParquetFiles {
  File samples = File::temporary();
  File stacks = File::temporary();
  File frames = File::temporary();
  uint64_t sample_count = 0;
};

// Leaves out the samples that are in one of the files of samples `known`, which lie in `folder`.
struct KnownSamples {
  File folder;
  std::vector<std::string> names;
};

ParquetFiles make_parquet(const DuckDb& duckdb, const Recording& recording, const Piece& piece,
                          const KnownSamples& known);

}  // namespace hotlens::fleet

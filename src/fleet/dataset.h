// Adds recordings to a folder of Parquet files that many hosts may write at once:
//
//   TABLE/service=SERVICE/day=DAY/NAME.parquet
//
// The tables are frames, stacks and samples. NAME follows from the samples, so a file that is there
// need not be written again.
#pragma once

#include "fleet/duckdb.h"
#include "fleet/recording.h"

namespace hotlens::fleet {

struct Added {
  uint64_t new_samples = 0;
  uint64_t known_samples = 0;  // The dataset had them already.
};

// Queries see each day of the recording whole or not at all, however this ends.
Added add_to_dataset(const std::string& dataset, const Recording& recording, const DuckDb& duckdb);

}  // namespace hotlens::fleet

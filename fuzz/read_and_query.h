// Takes a recording through its reader and the queries.
#pragma once

#include "analysis/flat_tables.h"
#include "analysis/trust.h"
#include "memory_file.h"
#include "sources/load.h"
#include "support/error.h"

namespace hotlens {

// `use` is called if there are samples.
inline void read_and_query(Bytes recording, void (*use)(const Selection&) = nullptr) {
  const File file = memory_file(recording);
  WorkerPool pool(1);
  Progress progress;

  try {
    const LoadedProfile loaded = load_profile(file.name(), {{}, Detail::symbols, pool, progress});
    const Selection selection(loaded, choose_measures(loaded.profile, {}), {});

    flat_table(CallTree(selection, Grouping::function), SortOrder::self);
    assess_trust(selection);
    if (use != nullptr && selection.sample_count() != 0) {
      use(selection);
    }
  } catch (const Error&) {
    // Bad input is meant to end here.
  }
}

}  // namespace hotlens

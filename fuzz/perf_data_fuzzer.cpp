// A recording, from its first byte to the queries.
#include "analysis/flat_tables.h"
#include "analysis/trust.h"
#include "memory_file.h"
#include "sources/load.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  const File file = memory_file({data, size});
  WorkerPool pool(1);
  Progress progress;

  try {
    const LoadedProfile loaded = load_profile(file.name(), {{}, Detail::symbols, pool, progress});
    const Selection selection(loaded, choose_measures(loaded.profile, {}), {});

    flat_table(CallTree(selection, Grouping::function), SortOrder::self);
    assess_trust(selection);
  } catch (const Error&) {
    // Bad input is meant to end here.
  }
  return 0;
}

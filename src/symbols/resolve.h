// Fills the resolved layer of the model: in batches per module, in address order, in parallel.
#pragma once

#include <span>

#include "model/resolution.h"
#include "support/progress.h"
#include "support/worker_pool.h"
#include "symbols/module.h"

namespace hotlens {

// How much a query needs. Each level includes those before it, and costs more.
enum class Detail : uint8_t { symbols, inlines, lines };

// `locations` are sorted as in a Profile. The result does not depend on the size of the pool.
Resolution resolve(std::span<const Location> locations, const Modules& modules, Detail detail,
                   WorkerPool& pool, Progress& progress);

// Starts to load what resolve() will need of a module.
void prefetch(const std::shared_ptr<const Module>& module, Detail detail, WorkerPool& pool);

}  // namespace hotlens

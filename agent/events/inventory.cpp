#include "agent/events/inventory.h"

#include <algorithm>

#include "agent/labels/label_set.h"
#include "agent/storage/event_detail.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

constexpr size_t limit_bytes_per_holding = 8 << 10;
constexpr size_t most_holdings = 1 << 16;

}  // namespace

// Takes the samples of holdings to another table, from a generation or else from the archive.
class Inventory::Mover {
 public:
  Mover(const Generation& generation, const Archive* archive, InternTable& target)
      : generation_(generation), archive_(archive), target_(target) {
    copiers_.emplace_back(generation.entries, target);
    if (archive != nullptr) {
      copiers_.emplace_back(archive->entries, target);
    }
  }

  // `change` may alter the detail. Empty if the target is full, or the archive has been.
  template <typename Change>
  std::optional<Sample> move(const Holding& holding, Change change) {
    const bool is_archived = holding.generation != generation_.number;
    if (is_archived && (archive_ == nullptr || !archive_->samples.contains(holding.serial))) {
      return std::nullopt;
    }

    Sample sample = is_archived ? archive_->samples.at(holding.serial) : holding.sample;
    EntryCopier& copier = copiers_[is_archived ? 1 : 0];
    const InternTable& source = is_archived ? archive_->entries : generation_.entries;
    auto detail = source.get<EventDetail>(sample.detail);

    change(detail);
    if (&source != &target_) {
      detail.subject = copier.plain(EntryType::text, detail.subject);
      sample.stack = copier.stack(sample.stack);
      sample.labels = intern_labels(target_, copy_labels(source, sample.labels));
    }

    sample.detail = detail.store(target_);
    return is_stored(sample, detail) ? std::optional(sample) : std::nullopt;
  }

 private:
  const Generation& generation_;
  const Archive* archive_;
  InternTable& target_;
  std::vector<EntryCopier> copiers_;
};

Inventory::Inventory(Rules rules, size_t memory_limit_bytes, Storage& storage,
                     ThreadDirectory& directory)
    : rules_(std::move(rules)),
      capacity_(std::min(memory_limit_bytes / limit_bytes_per_holding, most_holdings)),
      archive_bytes_(memory_limit_bytes / 4),
      counters_(storage.counters()),
      directory_(directory),
      start_ns_(now_ns()),
      random_(start_ns_) {}

void Inventory::insert(uint64_t key, const Holding& holding) {
  if (holdings_.emplace(key, holding).second) {
    directory_.hold(holding.sample.thread);
  }
}

Holdings::iterator Inventory::erase(Holdings::iterator position) {
  directory_.release(position->second.sample.thread);
  return holdings_.erase(position);
}

std::vector<uint64_t> Inventory::make_room() {
  std::vector<uint64_t> dropped;
  for (auto position = holdings_.begin(); rules_.is_gone && position != holdings_.end();) {
    if (rules_.is_gone(position->first)) {
      dropped.push_back(position->first);
      position = erase(position);
    } else {
      ++position;
    }
  }

  if (holdings_.size() > capacity_ / 8 * 7) {
    for (const uint64_t key : thin_out(holdings_, capacity_ / 4 * 3, random_)) {
      counters_.add(Counter::holdings_thinned);
      dropped.push_back(key);
      erase(holdings_.find(key));
    }
  }

  tidy_at_size_ = std::min(holdings_.size() * 3 / 2 + 64, capacity_);
  return dropped;
}

std::vector<uint64_t> Inventory::add(uint64_t key, Holding holding) {
  const std::lock_guard lock(mutex_);
  std::vector<uint64_t> dropped;
  if (holdings_.size() >= tidy_at_size_) {
    dropped = make_room();
  }

  // It has been freed in a way that was not seen.
  if (const auto stale = holdings_.find(key); stale != holdings_.end()) {
    dropped.push_back(key);
    erase(stale);
  }

  holding.serial = holding.serial != 0 ? holding.serial : ++last_serial_;
  insert(key, holding);
  return dropped;
}

std::optional<Holding> Inventory::take(uint64_t key) {
  const std::lock_guard lock(mutex_);
  const auto found = holdings_.find(key);
  if (found == holdings_.end()) {
    return std::nullopt;
  }

  const Holding holding = found->second;
  erase(found);
  return holding;
}

std::vector<uint64_t> Inventory::take_all() {
  const std::lock_guard lock(mutex_);
  std::vector<uint64_t> keys;

  while (!holdings_.empty()) {
    keys.push_back(holdings_.begin()->first);
    erase(holdings_.begin());
  }
  return keys;
}

void Inventory::cut(Range<uint64_t> range, uint64_t time_ns) {
  const std::lock_guard lock(mutex_);
  auto position = holdings_.upper_bound(range.start);
  if (position != holdings_.begin()) {
    --position;
  }

  while (position != holdings_.end() && position->first < range.end) {
    const uint64_t start = position->first;
    const uint64_t end = start + position->second.size;
    if (end <= range.start || position->second.sample.time_ns > time_ns) {
      ++position;
      continue;
    }

    Holding part = position->second;
    position = erase(position);
    if (start < range.start) {
      part.size = range.start - start;
      insert(start, part);
    }
    if (range.end < end) {
      part.size = end - range.end;
      insert(range.end, part);
    }
  }
}

std::vector<Inventory::Item> Inventory::items_up_to(uint32_t generation) {
  const std::lock_guard lock(mutex_);
  std::vector<Item> items;
  items.reserve(holdings_.size());

  for (const auto& [key, holding] : holdings_) {
    if (holding.generation <= generation && !(rules_.is_gone && rules_.is_gone(key))) {
      items.push_back({key, holding, rules_.age_of ? rules_.age_of(holding) : 0});
    }
  }
  return items;
}

void Inventory::write_list(Generation& generation, uint32_t thread) {
  const std::vector<Item> items = items_up_to(generation.number);
  const uint64_t time_ns = now_ns();
  Mover mover(generation, archive_.get(), generation.entries);
  EventDetail summary = {.duration_ns = time_ns - start_ns_,
                         .number = static_cast<uint32_t>(rules_.kind)};

  const auto append = [&](std::optional<Sample> sample, SampleKind kind) {
    if (sample) {
      sample->time_ns = time_ns;
      sample->kind = kind;
    }
    if (!sample || !generation.samples.append(*sample)) {
      counters_.add(Counter::storage_full);
    }
  };

  for (const Item& item : items) {
    const auto describe = [&](EventDetail& detail) {
      detail.size = item.holding.size;
      detail.scale = item.holding.scale;
      detail.duration_ns = time_ns - item.holding.sample.time_ns;
      detail.number = item.age;
    };

    if (rules_.age_of && item.age == 0) {
      summary.size += std::llround(item.holding.bytes());
    } else {
      append(mover.move(item.holding, describe), rules_.kind);
    }
  }

  const Sample end = {.thread = thread,
                      .stack = generation.entries.intern(EntryType::stack, {}),
                      .detail = summary.store(generation.entries)};
  append(end.stack != 0 && end.detail != 0 ? std::optional(end) : std::nullopt,
         SampleKind::list_end);
}

void Inventory::rescue_from(const Generation& generation) {
  const std::vector<Item> items = items_up_to(generation.number);
  auto next = items.empty() ? nullptr : std::make_unique<Archive>(archive_bytes_);

  if (next && next->entries.is_mapped()) {
    Mover mover(generation, archive_.get(), next->entries);
    for (const Item& item : items) {
      if (const auto sample = mover.move(item.holding, [](EventDetail& /*detail*/) {})) {
        next->samples.emplace(item.holding.serial, *sample);
      }
    }
  }
  archive_ = std::move(next);
}

}  // namespace hotlens::agent

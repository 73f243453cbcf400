#include "symbols/resolve.h"

#include <algorithm>
#include <numeric>

#include "symbols/function_table.h"
#include "symbols/module_scopes.h"
#include "symbols/recorded_frames.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

// Each slice opens its module's DWARF again, which pays only for a good number of addresses.
constexpr size_t smallest_slice = 250;
constexpr size_t names_per_task = 128;

struct Place {
  const Symbol* symbol = nullptr;
  uint64_t unnamed_start = 0;     // What names the place if it has no symbol.
  std::optional<uint32_t> chain;  // Its index in the slice's scopes.
  std::string_view recorded_name;
};

// A run of one module's locations, and what was found for them.
struct Slice {
  CodeId code;
  std::span<const Location> locations;
  std::vector<Place> places;
  SourceScopes scopes;
};

std::vector<Slice> make_slices(std::span<const Location> locations, unsigned workers) {
  std::vector<Slice> slices;

  while (!locations.empty()) {
    const CodeId code = locations.front().code;
    size_t left =
        std::ranges::upper_bound(locations, code, {}, &Location::code) - locations.begin();

    for (size_t parts = std::clamp<size_t>(left / smallest_slice, 1, workers); parts > 0; --parts) {
      const size_t size = left / parts;
      slices.push_back({code, locations.first(size)});
      locations = locations.subspan(size);
      left -= size;
    }
  }
  return slices;
}

Place find_place(const Module& module, ElfAddress address) {
  if (const Symbol* symbol = module.symbols().find(address)) {
    return {symbol};
  }

  // The unwind table still tells where a stripped function starts.
  const auto found = module.find_frame_entry(address);

  // A signal handler returns to the first byte of its trampoline, whose entry starts a byte early.
  const bool is_trampoline =
      found && found->entry.common.is_signal_frame && found->entry.range.start == address;
  if (const Symbol* symbol = is_trampoline ? module.symbols().find(address + 1) : nullptr) {
    return {symbol};
  }
  return {nullptr, found ? found->entry.range.start.value : address.value};
}

void look_up(Slice& slice, const Module& module, Detail detail) {
  if (!has_addresses(module.code().kind)) {
    return;
  }
  std::vector<std::pair<ElfAddress, uint32_t>> by_address;

  for (const Location& location : slice.locations) {
    const auto address = module.address_of(location.lookup());
    if (address) {
      by_address.emplace_back(*address, slice.places.size());
    }
    slice.places.push_back(address ? find_place(module, *address)
                                   : Place{nullptr, location.lookup().value});
    slice.places.back().recorded_name = recorded_name_at(module.code(), location.lookup());
  }

  if (detail == Detail::symbols || !has_source_scopes(module)) {
    return;
  }

  // Segments need not have the same order in the file and in memory.
  std::ranges::sort(by_address);
  std::vector<ElfAddress> addresses;
  for (const auto& [address, place] : by_address) {
    slice.places[place].chain = addresses.size();
    addresses.push_back(address);
  }
  slice.scopes = read_source_scopes(module, addresses, detail == Detail::lines);
}

DeclaredFunction declared_function(const SourceScopes& scopes, uint32_t name) {
  return {scopes.names[name], scopes.declarations[name]};
}

FunctionId function_at(const Place& place, FunctionTable& functions) {
  if (place.symbol != nullptr) {
    return functions.of_symbol(*place.symbol);
  }
  return place.recorded_name.empty() ? functions.of_unnamed(place.unnamed_start)
                                     : functions.of_recorded(place.recorded_name);
}

// Joins the slices, which come in order, into one Resolution.
class Merger {
 public:
  void add_module(std::span<const Slice> slices, const Module& module) {
    const Code& code = module.code();
    if (!has_addresses(code.kind)) {
      add_recorded_frames(
          {slices.front().locations.begin(), slices.back().locations.end()}, code,
          [this](std::string_view path) { return intern_file(path); }, resolution_);
      return;
    }

    FunctionTable functions(slices.front().code, module, resolution_.functions);

    for (const Slice& slice : slices) {
      for (const Place& place : slice.places) {
        if (place.symbol != nullptr) {
          functions.declare(
              *place.symbol,
              declared_function(slice.scopes,
                                place.chain ? slice.scopes.holders[*place.chain] : 0));
        }
      }
    }

    for (const Slice& slice : slices) {
      add_slice(slice, code.tier(), functions);
    }
    add_problems(slices);
  }

  Resolution take() { return std::move(resolution_); }

 private:
  static constexpr uint32_t not_yet = UINT32_MAX;

  void add_slice(const Slice& slice, Tier tier, FunctionTable& functions) {
    const SourceScopes& scopes = slice.scopes;
    std::vector<FunctionId> function_ids(scopes.names.size(), not_yet);
    std::vector<SourceFileId> file_ids(scopes.files.size(), not_yet);
    const std::vector<SourceFrame> bare_chain(1);

    for (const Place& place : slice.places) {
      // A chain's first frame has name zero, and stands for the symbol.
      function_ids[0] = function_at(place, functions);
      Tier next_tier = tier;

      for (const SourceFrame& frame : place.chain ? scopes.chains[*place.chain] : bare_chain) {
        FunctionId& function = function_ids[frame.name];
        function = function != not_yet
                       ? function
                       : functions.of_inlined(declared_function(scopes, frame.name));

        SourceFileId& file = file_ids[frame.file];
        file = file != not_yet ? file : intern_file(scopes.files[frame.file]);
        resolution_.frames.push_back(
            {function, file, frame.line, std::exchange(next_tier, Tier::inlined)});
      }
      resolution_.end_location();
    }
  }

  SourceFileId intern_file(std::string_view path) {
    const auto [found, is_new] = file_ids_.try_emplace(path, resolution_.files.size());
    if (is_new) {
      resolution_.files.emplace_back(path);
    }
    return found->second;
  }

  void add_problems(std::span<const Slice> slices) {
    std::vector<std::string> causes;
    for (const Slice& slice : slices) {
      causes.insert(causes.end(), slice.scopes.problems.begin(), slice.scopes.problems.end());
    }

    std::ranges::sort(causes);
    causes.erase(std::unique(causes.begin(), causes.end()), causes.end());
    for (std::string& cause : causes) {
      resolution_.problems.push_back({slices.front().code, std::move(cause)});
    }
  }

  Resolution resolution_;
  HashMap<std::string_view, SourceFileId> file_ids_ = {{"", unknown_file}};
};

Resolution merge(std::span<const Slice> slices, const Modules& modules) {
  Merger merger;

  while (!slices.empty()) {
    const CodeId code = slices.front().code;
    const size_t count = std::ranges::upper_bound(slices, code, {}, &Slice::code) - slices.begin();
    merger.add_module(slices.first(count), *modules[code]);
    slices = slices.subspan(count);
  }
  return merger.take();
}

void add_short_names(std::vector<Function>& functions, WorkerPool& pool) {
  pool.for_each((functions.size() + names_per_task - 1) / names_per_task, [&](size_t task) {
    const size_t end = std::min(functions.size(), (task + 1) * names_per_task);

    for (size_t index = task * names_per_task; index < end; ++index) {
      if (functions[index].name.empty()) {
        functions[index].name = short_name(functions[index].linker_name);
      }
    }
  });
}

}  // namespace

Resolution resolve(std::span<const Location> locations, const Modules& modules, Detail detail,
                   WorkerPool& pool, Progress& progress) {
  progress.begin_phase("Naming functions", locations.size());
  std::vector<Slice> slices = make_slices(locations, pool.size());

  // The largest go first, so that the workers finish together.
  std::vector<size_t> order(slices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](size_t index) { return slices[index].locations.size(); });

  pool.for_each(slices.size(), [&](size_t task) {
    Slice& slice = slices[order[task]];
    look_up(slice, *modules[slice.code], detail);
    progress.advance(slice.locations.size());
  });

  Resolution resolution = merge(slices, modules);
  add_short_names(resolution.functions, pool);

  for (const auto& module : modules) {
    module->verify_files();
  }
  return resolution;
}

void prefetch(const std::shared_ptr<const Module>& module, Detail detail, WorkerPool& pool) {
  // The kernel takes longer to print its symbols than a small recording takes to read.
  pool.prefetch([module] { module->symbols(); }, module->code().kind == CodeKind::kernel);

  if (detail != Detail::symbols) {
    pool.prefetch([module, detail] {
      if (const DwarfImage* dwarf = module->dwarf()) {
        dwarf->unpack(detail == Detail::lines);
      }
    });
  }
}

}  // namespace hotlens

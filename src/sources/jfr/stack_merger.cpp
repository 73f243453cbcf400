#include "sources/jfr/stack_merger.h"

#include "sources/foreign_names.h"
#include "sources/jfr/java_names.h"

namespace hotlens::jfr {

StackMerger::StackMerger(LoadedProfile& loaded)
    : loaded_(loaded), interner_(loaded.profile.stacks) {
  const Profile& profile = loaded.profile;

  for (CodeId id = 0; id < profile.codes.size(); ++id) {
    const Code& code = profile.codes[id];
    if (!code.build_id.empty()) {
      codes_.emplace(CodeKey(code.kind, code.path, code.build_id.hex(), 0), id);
    }
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    locations_.emplace(profile.locations[id], id);
  }
}

CodeId StackMerger::code_of(const Method& method) {
  const uint64_t inode = method.build_id.empty() ? method.inode : 0;
  const auto key = std::tie(method.kind, method.path, method.build_id, inode);
  if (const auto found = codes_.find(key); found != codes_.end()) {
    return found->second;
  }

  std::vector<Code>& codes = loaded_.profile.codes;
  codes.push_back({.kind = method.kind,
                   .path = method.path,
                   .build_id = parse_build_id(method.build_id),
                   .inode = inode});
  return codes_[key] = codes.size() - 1;
}

StackMerger::Placed StackMerger::place(const Method& method) {
  const CodeId code = code_of(method);
  CodeNames& known = names_[code];
  const RecordedFunction& function = method.function;

  const auto [found, is_new] = known.functions.try_emplace(
      function.full_name.empty() ? function.name : function.full_name, known.functions.size());
  if (is_new) {
    known.names->functions.push_back(function);
  }
  if (!has_addresses(method.kind)) {
    return {&known, code, found->second};
  }

  const Location location = {method.offset, code, method.role};
  known.names->function_at.try_emplace(location.lookup().value, found->second);
  return {&known, code, found->second, intern(location)};
}

LocationId StackMerger::intern(const Location& location) {
  std::vector<Location>& locations = loaded_.profile.locations;

  const auto [found, is_new] = locations_.try_emplace(location, locations.size());
  if (is_new) {
    locations.push_back(location);
  }
  return found->second;
}

std::vector<LocationId> StackMerger::locate_chains(const StackBatch& batch) {
  std::vector<Placed> placed;
  placed.reserve(batch.methods.size());
  for (const Method* method : batch.methods) {
    const auto [found, is_new] = placed_.try_emplace(method);
    if (is_new) {
      found.value() = place(*method);
    }
    placed.push_back(found->second);
  }

  std::vector<PrefixTree::Node> merged_chains(batch.chains.size());
  std::vector<LocationId> locations(batch.chains.size());

  for (uint32_t chain = 1; chain < batch.chains.size(); ++chain) {
    RecordedFrame frame = batch.frames[batch.chains[chain].frame];
    const auto [known, code, function, location] = placed[frame.function];
    if (location) {
      locations[chain] = *location;
      continue;
    }

    RecordedNames& names = *known->names;
    frame.function = function;
    const auto [found, is_new] = known->frames.try_emplace(frame, names.frames.size());
    if (is_new) {
      names.frames.push_back(frame);
    }
    merged_chains[chain] =
        names.chains.child(merged_chains[batch.chains[chain].outer], found->second);
    if (merged_chains[chain] == known->locations.size()) {
      known->locations.push_back(intern({{merged_chains[chain]}, code}));
    }
    locations[chain] = known->locations[merged_chains[chain]];
  }
  return locations;
}

LocationId StackMerger::with_place(LocationId id, const BlobPlace& place) {
  const Location location = loaded_.profile.locations[id];
  if (has_addresses(loaded_.profile.codes[location.code].kind)) {
    return id;
  }

  CodeNames& known = names_[location.code];
  BlobPlace merged = blobs_.merge(place);
  const PlaceKey key = {merged.blob.get(), place.address.address.value, place.address.role};

  const auto [found, is_new] = known.places.try_emplace(key, known.places.size() + 1);
  if (is_new) {
    known.names->places.push_back(std::move(merged));
  }

  const RecordedOffset offset = {RecordedOffset::of(location.offset).chain, found->second};
  return intern({offset.packed(), location.code});
}

void StackMerger::add(const StackBatch& batch, std::vector<StackId>& ids) {
  const std::vector<LocationId> location_of_chain = locate_chains(batch);
  std::vector<LocationId> locations;
  auto chain = batch.stack_chains.begin();

  // A place has one chain, unless it is in the interpreter.
  struct PlacedChain {
    LocationId bare = UINT32_MAX;
    LocationId placed = 0;
  };
  std::vector<PlacedChain> recent(batch.places.size());
  auto place = batch.stack_places.begin();

  for (const StackBatch::Stack& stack : batch.stacks) {
    locations.resize(stack.size);
    for (LocationId& location : locations) {
      location = location_of_chain[*chain++];
    }

    for (size_t index = 0; !batch.places.empty() && index < locations.size(); ++index) {
      if (const uint32_t number = *place++) {
        PlacedChain& known = recent[number - 1];
        if (known.bare != locations[index]) {
          known = {locations[index], with_place(locations[index], batch.places[number - 1])};
        }
        locations[index] = known.placed;
      }
    }

    // A stack has no thread here. Those that agree in an early frame tend to share their root.
    ids.push_back(interner_.intern(stack.end, locations, locations[locations.size() / 4]));
  }
}

void StackMerger::finish(SearchContext context) {
  const auto shared_context = std::make_shared<const SearchContext>(std::move(context));
  blobs_.finish();
  loaded_.modules.resize(loaded_.profile.codes.size());

  for (auto& [id, known] : names_) {
    Code& code = loaded_.profile.codes[id];
    if (code.kind == CodeKind::java) {
      add_file_extensions(known.names->functions);
    }
    known.names->chains.freeze();
    code.recorded_names = std::move(known.names);

    // A perf.data recording knows more about the origin of the code that it shares.
    std::shared_ptr<const Module>& module = loaded_.modules[id];
    module = module ? std::make_shared<const Module>(
                          code, std::make_shared<const SearchContext>(module->context()))
                    : std::make_shared<const Module>(code, shared_context);
  }
}

}  // namespace hotlens::jfr

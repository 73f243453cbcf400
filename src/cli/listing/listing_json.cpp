#include "cli/listing/listing_json.h"

#include <fmt/format.h>

#include "analysis/code_category.h"
#include "analysis/units.h"

namespace hotlens::cli {
namespace {

Json describe_instruction(const Listing& listing, Site site, std::span<const Measure> measures) {
  const Instruction& instruction = listing.instructions[site];
  const Remarks& remarks = listing.remarks[site];
  const CostRow self = listing.costs.self(site);
  const CostRow called = listing.costs.called(site);

  Json fields = {{"address", instruction.address},
                 {"bytes", fmt::format("{:02x}", fmt::join(remarks.bytes, ""))},
                 {"text", instruction.text()},
                 {"self", self.front().samples},
                 {"called", called.front().samples}};

  if (has_samples(self) || has_samples(called)) {
    fields["self_costs"] = describe_costs(self, measures);
    fields["called_costs"] = describe_costs(called, measures);
  }
  if (instruction.target) {
    fields["target"] = *instruction.target;
  }
  if (!remarks.target_name.empty()) {
    fields["target_name"] = remarks.target_name;
  }
  if (remarks.loop != no_loop) {
    fields["loop"] = remarks.loop;
  }
  return fields;
}

}  // namespace

Json describe_events(std::span<const Measure> measures) {
  Json events = Json::array();

  for (const Measure& measure : measures) {
    events.push_back({{"name", measure.name},
                      {"unit", unit_name(measure.unit)},
                      {"samples", measure.total.samples},
                      {"weight", measure.total.weight},
                      {"precise", measure.is_precise}});
  }
  return events;
}

Json describe_costs(CostRow costs, std::span<const Measure> measures) {
  Json entries = Json::array();

  for (size_t column = 0; column < costs.size(); ++column) {
    entries.push_back({{"samples", costs[column].samples},
                       {"weight", costs[column].weight},
                       {"share", costs[column].share_of(measures[column].total)}});
  }
  return entries;
}

Json describe_blob(const CodeBlob& blob) {
  Json fields = {{"name", blob.name},
                 {"kind", name_of(category_of(blob.kind))},
                 {"pid", blob.pid},
                 {"start", blob.range.start.value},
                 {"size", blob.range.size()}};

  if (blob.compile_id != 0) {
    fields["compile_id"] = blob.compile_id;
    fields["tier"] = blob.level;
  }
  if (blob.osr_bytecode_index) {
    fields["osr_bytecode_index"] = *blob.osr_bytecode_index;
  }
  return fields;
}

Json describe_chain(std::span<const SourceFrame> chain, const Listing& listing) {
  Json frames = Json::array();

  for (const SourceFrame& frame : chain) {
    Json& fields = frames.emplace_back(Json{{"function", listing.names[frame.name].name}});
    if (frame.file != unknown_file) {
      fields["file"] = listing.files[frame.file].path;
      fields["line"] = frame.line;
    }
    if (frame.bytecode_index >= 0) {
      fields["bytecode_index"] = frame.bytecode_index;
    }
  }
  return frames;
}

Json describe_loops(const Listing& listing, const std::function<bool(Site)>& counts,
                    std::span<const Measure> measures) {
  const SiteCosts::GroupCosts costs = listing.loop_costs(counts);
  Json loops = Json::array();

  for (LoopId id = 0; id < listing.loops.size(); ++id) {
    const Loop& loop = listing.loops[id];
    loops.push_back({{"start", listing.instructions[loop.first].address},
                     {"end", listing.instructions[loop.last].end()},
                     {"instructions", loop.size},
                     {"parent", loop.parent != no_loop ? Json(loop.parent) : Json()},
                     {"self_costs", describe_costs(costs.self[id], measures)},
                     {"total_costs", describe_costs(costs.total[id], measures)}});
  }
  return loops;
}

void print_instructions(const Listing& listing, std::span<const Site> sites,
                        std::span<const Measure> measures, Output& output,
                        std::span<const uint32_t> compilation_of_function) {
  const std::vector<SourceFrame>* last_chain = nullptr;
  std::string chain_text;
  output.write(",\"instructions\":[");

  for (const Site site : sites) {
    output.write(last_chain == nullptr ? "\n" : ",\n");
    output.write(opening_of(describe_instruction(listing, site, measures)));
    if (!compilation_of_function.empty()) {
      output.print(",\"compilation\":{}", compilation_of_function[listing.remarks[site].function]);
    }

    const std::vector<SourceFrame>& chain = listing.remarks[site].chain;
    if (last_chain == nullptr || chain != *last_chain) {
      chain_text = to_text(describe_chain(chain, listing));
    }
    last_chain = &chain;
    output.print(",\"scopes\":{}}}", chain_text);
  }
  output.write("]");
}

}  // namespace hotlens::cli

#include "views/code_instructions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/terminal.h"

namespace hotlens::views {
namespace {

// The function around an address, if any stack passes through it.
std::optional<FunctionId> function_sampled_at(const LoadedProfile& loaded, CodeId code,
                                              ElfAddress address) {
  const Module& module = *loaded.modules[code];
  const std::optional<Symbol> symbol = function_at(module, address);
  if (!symbol) {
    return std::nullopt;
  }

  const auto address_of = [&](const Location& location) {
    return module.address_of(location.lookup()).value_or(ElfAddress());
  };
  const auto [first, end] = locations_of(loaded.profile, code);
  const auto locations = std::span(loaded.profile.locations).subspan(first, end - first);
  const auto found = std::ranges::lower_bound(locations, symbol->range.start, {}, address_of);

  if (found == locations.end() || !symbol->range.contains(address_of(*found))) {
    return std::nullopt;
  }
  return loaded.resolution.frames_of(first + (found - locations.begin())).front().function;
}

class InstructionWriter {
 public:
  InstructionWriter(const Annotation& annotation, const Stage& stage, size_t run)
      : annotation_(annotation),
        listing_(annotation.listing),
        catalog_(stage.catalog()),
        run_(run),
        loaded_(*stage.setup().runs[run].loaded) {
    uint32_t row = 0;
    for (Site site = 0; site < listing_.instructions.size(); ++site) {
      rows_.push_back(annotation.is_own(site) ? std::optional(row++) : std::nullopt);
    }
  }

  void write(Json& answer) {
    Json instructions = Json::array();
    std::optional<uint32_t> latest_function;

    for (Site site = 0; site < listing_.instructions.size(); ++site) {
      if (!rows_[site]) {
        continue;
      }

      Json& fields = instructions.emplace_back(describe(site));
      const uint32_t function = listing_.remarks[site].function;
      if (std::exchange(latest_function, function) != function) {
        add_heading(listing_.functions[function], fields);
      }
    }

    answer["instructions"] = std::move(instructions);
    answer["chains"] = std::move(chains_);
  }

 private:
  void add_heading(const ListedFunction& function, Json& fields) const {
    const std::string name =
        (annotation_.subject.is_inlined ? "inlined into " : "") + printable(function.name);

    if (const CodeBlob* blob = function.blob) {
      fields["heading"] = fmt::format("{} [{:#x}, {:#x}] ({} bytes)", name, blob->range.start.value,
                                      blob->range.end.value, blob->range.size());
    } else if (annotation_.subject.is_inlined) {
      fields["heading"] = name;
    }
  }

  Json describe(Site site) {
    const Instruction& instruction = listing_.instructions[site];
    Json fields = {{"address", fmt::format("{:x}", instruction.address)},
                   {"text", printable(instruction.text())},
                   {"chain", intern_chain(site)}};

    if (const Cost self = listing_.costs.self(site).front(); self.samples != 0) {
      fields["self"] = describe_cost(self);
    }
    if (const Cost called = listing_.costs.called(site).front(); called.samples != 0) {
      fields["called"] = describe_cost(called);
    }
    add_target(site, fields);
    return fields;
  }

  void add_target(Site site, Json& fields) {
    const std::string name = printable(listing_.remarks[site].target_name);
    if (!name.empty()) {
      fields["targetName"] = name;
    }

    const Instruction& instruction = listing_.instructions[site];
    if (const std::optional<Site> target = listing_.jump_target(site)) {
      if (rows_[*target]) {
        fields["jump"] = *rows_[*target];
      }
    } else if (!name.empty() && (instruction.flow == Flow::call || instruction.is_jump())) {
      if (const std::string id = callee_id(instruction, name); !id.empty()) {
        fields["callee"] = id;
      }
    }
  }

  // In the same module the address tells the function. Beyond it only a name does, if it is unique.
  std::string callee_id(const Instruction& instruction, const std::string& name) {
    const size_t suffix = name.rfind('@');
    const CodeId code = annotation_.subject.code;

    if (has_addresses(loaded_.profile.codes[code].kind) && instruction.target &&
        suffix == std::string::npos) {
      const auto sampled = function_sampled_at(loaded_, code, {*instruction.target});
      return sampled ? catalog_[catalog_.key_of(run_, *sampled)].id()
                     : Catalog::id_at(name, catalog_.module_of(run_, code), *instruction.target);
    }

    const auto [known, is_new] = ids_by_name_.try_emplace(name);
    if (is_new) {
      const std::optional<Key> key = catalog_.find_only(name.substr(0, suffix));
      known->second = key ? catalog_[*key].id() : "";
    }
    return known->second;
  }

  size_t intern_chain(Site site) {
    Json chain = Json::array();
    const std::span<const SourceFrame> frames = listing_.remarks[site].chain;
    if (!chains_.empty() && std::ranges::equal(frames, latest_frames_)) {
      return latest_chain_;
    }

    for (const SourceFrame& frame : frames.subspan(annotation_.depths[site])) {
      chain.push_back({{"name", printable(listing_.names[frame.name].name)},
                       {"file", frame.file},
                       {"line", frame.line}});
      if (frame.bytecode_index >= 0) {
        chain.back()["bytecode"] = frame.bytecode_index;
      }
    }

    const auto [found, is_new] = chain_ids_.try_emplace(chain, chains_.size());
    if (is_new) {
      chains_.push_back(std::move(chain));
    }
    latest_frames_ = frames;
    return latest_chain_ = found->second;
  }

  const Annotation& annotation_;
  const Listing& listing_;
  const Catalog& catalog_;
  size_t run_;
  const LoadedProfile& loaded_;

  std::vector<std::optional<uint32_t>> rows_;  // By Site.
  std::map<std::string, std::string> ids_by_name_;

  Json chains_ = Json::array();
  std::map<Json, size_t> chain_ids_;
  std::span<const SourceFrame> latest_frames_;
  size_t latest_chain_ = 0;
};

}  // namespace

void add_instructions(const Annotation& annotation, const Stage& stage, size_t run, Json& answer) {
  InstructionWriter(annotation, stage, run).write(answer);
}

}  // namespace hotlens::views

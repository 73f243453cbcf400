#include "analysis/annotation/subject.h"

#include <algorithm>

#include "analysis/annotation/function_parts.h"
#include "analysis/cost_table.h"
#include "analysis/name_match.h"
#include "support/error.h"
#include "support/text.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

std::vector<bool> modules_named(const Profile& profile, const std::string& pattern) {
  std::vector<bool> modules(profile.codes.size(), true);
  if (!pattern.empty()) {
    modules = match_modules(profile.codes, pattern);
  }

  if (std::find(modules.begin(), modules.end(), true) == modules.end()) {
    throw Error("no sampled module matches {}. `hotlens report --by module` lists them.", pattern);
  }
  return modules;
}

class SubjectFinder {
 public:
  SubjectFinder(const LocationCosts& costs, const SubjectQuery& query)
      : costs_(costs),
        loaded_(costs.selection().loaded()),
        functions_(loaded_.resolution.functions),
        query_(query),
        modules_(modules_named(loaded_.profile, query.module)),
        blobs_(costs),
        stands_alone_(functions_.size()),
        is_inlined_(functions_.size()) {
    for (CodeId code = 0; query.skips_kernel && code < modules_.size(); ++code) {
      modules_[code] = modules_[code] && !loaded_.profile.codes[code].is_in_kernel();
    }

    const std::vector<bool> is_reached = costs.reached_locations();

    for (LocationId location = 0; location < is_reached.size(); ++location) {
      if (is_reached[location]) {
        note_frames(loaded_.resolution.frames_of(location));
      }
    }
  }

  std::vector<Subject> find() {
    if (query_.text.empty()) {
      const std::vector<FunctionId> hottest = hottest_functions(costs_, modules_);
      return hottest.empty() ? std::vector<Subject>() : std::vector{subject_of(hottest.front())};
    }

    std::vector<Subject> subjects = query_.text.starts_with("0x") ? by_address() : by_name();
    if (subjects.empty()) {
      subjects = query_.text.find("+0x") != std::string::npos ? by_address() : by_symbol();
    }
    return subjects;
  }

 private:
  void note_frames(std::span<const Frame> frames) {
    stands_alone_[frames.front().function] = true;
    for (const Frame& frame : frames.subspan(1)) {
      is_inlined_[frame.function] = true;
    }
  }

  Subject subject_of(FunctionId id) const {
    const Function& function = functions_[id];
    Subject subject = {function.code, function, id};
    subject.is_inlined = query_.wants_inlined || !stands_alone_[id];
    subject.blobs = subject.is_inlined ? blobs_.hosts(id) : blobs_.own(id);

    // Alone, it may have run only in the interpreter.
    if (subject.blobs.empty() && !blobs_.hosts(id).empty()) {
      subject.is_inlined = true;
      subject.blobs = blobs_.hosts(id);
    }
    return subject;
  }

  // Each of them alone: one compilation, or one codelet of the interpreter.
  void add_blobs(const std::function<bool(const CodeBlob&)>& is_meant,
                 std::vector<Subject>& subjects) const {
    for (const auto& [blob, code, function, self] : blobs_.all()) {
      if (!modules_[code] || !is_meant(*blob)) {
        continue;
      }

      Subject subject = {code, {blob->name, blob->name, code}};
      if (function && blob->kind != BlobKind::interpreter) {
        subject = {code, functions_[*function], function};
      }
      subject.address = range_of(*blob).start;
      subject.blobs = {blob};
      subjects.push_back(std::move(subject));
    }
  }

  std::vector<Subject> by_name() const {
    // Others must not count as the best kind of match.
    std::vector<FunctionId> ids;
    std::vector<Function> eligible;
    for (FunctionId id = 0; id < functions_.size(); ++id) {
      if (modules_[functions_[id].code] && (stands_alone_[id] || is_inlined_[id])) {
        ids.push_back(id);
        eligible.push_back(functions_[id]);
      }
    }

    const std::vector<bool> matches = match_functions(eligible, query_.text);
    std::vector<Subject> subjects;
    for (size_t index = 0; index < ids.size(); ++index) {
      if (matches[index]) {
        subjects.push_back(subject_of(ids[index]));
      }
    }
    return subjects;
  }

  // An alias, the name of a part, or a function without samples.
  std::vector<Subject> by_symbol() const {
    std::vector<Subject> subjects;

    for (const CodeId code : loaded_.profile.used_codes()) {
      const SymbolTable& symbols = loaded_.modules[code]->symbols();
      for (size_t index = 0; modules_[code] && index < symbols.size(); ++index) {
        if (symbols[index].name == query_.text) {
          add_holder(code, symbols[index].range.start, subjects);
        }
      }
    }

    add_blobs([&](const CodeBlob& blob) { return matches_pattern(query_.text, blob.name); },
              subjects);
    return prefer_sampled(std::move(subjects));
  }

  std::vector<Subject> by_address() const {
    const size_t plus = query_.text.rfind('+');
    const bool has_module = plus != std::string::npos;
    const auto address = parse_integer<uint64_t>(query_.text.substr(has_module ? plus + 1 : 0), 16);
    const std::vector<bool> named =
        has_module ? match_modules(loaded_.profile.codes, query_.text.substr(0, plus)) : modules_;

    std::vector<Subject> subjects;
    for (const CodeId code : loaded_.profile.used_codes()) {
      if (address && modules_[code] && named[code]) {
        add_holder(code, linked_address(code, *address), subjects);
      }
    }

    if (address && !has_module) {
      add_blobs([&](const CodeBlob& blob) { return blob.range.contains({*address}); }, subjects);
    }
    return prefer_sampled(std::move(subjects));
  }

  // An address in the first mapping of a file is taken for a runtime address.
  ElfAddress linked_address(CodeId id, uint64_t address) const {
    const Code& code = loaded_.profile.codes[id];
    const bool is_mapped = code.kind == CodeKind::file && code.mapped_range.contains({address});
    const FileOffset offset = code.mapped_offset + (address - code.mapped_range.start.value);

    return is_mapped ? loaded_.modules[id]->address_of(offset).value_or(ElfAddress{address})
                     : ElfAddress{address};
  }

  void add_holder(CodeId code, ElfAddress address, std::vector<Subject>& subjects) const {
    const auto holder = function_code_at(loaded_.modules, code, address);
    if (!holder) {
      return;
    }

    const Symbol& symbol = holder->parts.front();
    const auto id = function_sampled_in(code, symbol);
    Subject subject = {code, {holder->name, std::string(source_name(symbol.name).name), code}};
    subject = id ? subject_of(*id) : subject;
    subject.address = symbol.range.start;

    const auto is_same = [&](const Subject& other) {
      return other.code == code && other.address == subject.address;
    };
    if (std::ranges::none_of(subjects, is_same)) {
      subjects.push_back(std::move(subject));
    }
  }

  std::optional<FunctionId> function_sampled_in(CodeId code, const Symbol& symbol) const {
    const Module& module = *loaded_.modules[code];

    for (auto [location, end] = locations_of(loaded_.profile, code); location < end; ++location) {
      const auto address = module.address_of(loaded_.profile.locations[location].lookup());
      const FunctionId id = loaded_.resolution.frames_of(location).front().function;

      if (address && symbol.range.contains(*address) && function_at(module, *address) == symbol) {
        return stands_alone_[id] ? std::optional(id) : std::nullopt;
      }
    }
    return std::nullopt;
  }

  static std::vector<Subject> prefer_sampled(std::vector<Subject> subjects) {
    const auto lacks_samples = [](const Subject& subject) {
      return !subject.id && subject.blobs.empty();
    };
    if (!std::ranges::all_of(subjects, lacks_samples)) {
      std::erase_if(subjects, lacks_samples);
    }
    return subjects;
  }

  const LocationCosts& costs_;
  const LoadedProfile& loaded_;
  const std::vector<Function>& functions_;
  const SubjectQuery& query_;
  std::vector<bool> modules_;
  SampledBlobs blobs_;

  // By FunctionId: how it appears in the selected stacks.
  std::vector<bool> stands_alone_;
  std::vector<bool> is_inlined_;
};

}  // namespace

std::vector<Subject> find_subjects(const LocationCosts& costs, const SubjectQuery& query) {
  return SubjectFinder(costs, query).find();
}

Subject copies_of(Subject subject, const LocationCosts& costs) {
  subject.is_inlined = true;
  subject.blobs = subject.id ? SampledBlobs(costs).hosts(*subject.id) : BlobList();
  return subject;
}

const FoundImage& find_image(const Subject& subject, CodeImages& images) {
  for (const CodeBlob* blob : subject.blobs) {
    if (const FoundImage& found = images.of(subject.code, blob); found.image) {
      return found;
    }
  }
  return images.of(subject.code, subject.blobs.empty() ? nullptr : subject.blobs.front());
}

std::vector<FunctionId> hottest_functions(const LocationCosts& costs,
                                          const std::vector<bool>& modules) {
  const Selection& selection = costs.selection();
  const std::vector<Function>& functions = selection.resolution().functions;
  const CostMatrix self = costs.self_by_function();

  std::vector<FunctionId> ids;
  for (FunctionId id = 0; id < functions.size(); ++id) {
    if (modules[functions[id].code] && has_samples(self[id])) {
      ids.push_back(id);
    }
  }

  std::ranges::stable_sort(
      ids, [&](FunctionId left, FunctionId right) { return costs_more(self[left], self[right]); });
  return ids;
}

bool is_inlined_at(const Subject& subject, const Resolution& resolution, LocationId location) {
  return std::ranges::any_of(resolution.frames_of(location).subspan(1),
                             [&](const Frame& frame) { return frame.function == subject.id; });
}

}  // namespace hotlens

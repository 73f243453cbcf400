// A function's name, start and size come from one symbol record, and each of its samples lies
// inside one of its ranges.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <filesystem>
#include <random>
#include <set>

#include "analysis/annotation/annotation.h"
#include "analysis/annotation/regions.h"
#include "annotation/generated_binary.h"
#include "support/output.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

void write_file(const std::string& path, const std::string& content) {
  Output file(path);
  file.write(content);
  file.commit();
}

// A profile with one sample at each offset of a binary.
LoadedProfile sample_binary(const std::string& path, const std::set<uint64_t>& offsets) {
  LoadedProfile loaded;
  Profile& profile = loaded.profile;
  profile.events.push_back({.name = "cycles"});
  profile.processes.emplace_back();
  profile.threads.emplace_back();
  profile.codes.push_back(
      {.kind = CodeKind::file, .path = path, .inode = file_status(path)->inode});

  for (const uint64_t offset : offsets) {
    const StackId root = StackTree::root(StackEnd::complete);
    profile.add_sample(
        {.weight = 1, .stack = profile.stacks.child(root, profile.locations.size())});
    profile.locations.push_back({{offset}});
  }
  profile.finish();

  WorkerPool pool(1);
  Progress progress;
  loaded.modules = {std::make_shared<Module>(profile.codes[0], std::make_shared<SearchContext>())};
  loaded.resolution = resolve(profile.locations, loaded.modules, Detail::symbols, pool, progress);
  return loaded;
}

class RangeCheck {
 public:
  explicit RangeCheck(const LoadedProfile& loaded)
      : loaded_(loaded),
        selection_(loaded, choose_measures(loaded.profile, {}), {}),
        costs_(selection_),
        images_(loaded.modules) {}

  // Returns the annotation of the function that a location was attributed to, if it has bounds.
  std::optional<Annotation> check_location(LocationId location) {
    const FunctionId id = loaded_.resolution.frames_of(location).front().function;
    const Function& function = loaded_.resolution.functions[id];
    if (!function_at(*loaded_.modules[0], address_of(location))) {
      EXPECT_FALSE(function.is_named());
      return std::nullopt;
    }

    Annotation annotation = annotate({0, function, {id}}, costs_, images_, {Syntax::none});
    const ListedFunction& listed = annotation.listing.functions.front();
    EXPECT_TRUE(listed.holds(address_of(location))) << function.name;

    uint64_t inside = 0;
    for (LocationId other = 0; other < loaded_.profile.locations.size(); ++other) {
      inside += listed.holds(address_of(other)) ? 1 : 0;
    }
    EXPECT_EQ(annotation.self.front().samples, inside) << function.name;

    for (const Symbol& part : listed.parts) {
      EXPECT_EQ(source_name(part.name).name, function.linker_name);
    }
    return annotation;
  }

  void check_regions() {
    const Regions found = find_regions(costs_, images_, {.least_share = 0, .syntax = Syntax::none});
    uint64_t samples = 0;

    for (const Region& region : found.regions) {
      samples += region.self.front().samples;

      const auto listed =
          found.listing.cost_of([&](Site site) { return region.sites.contains(site); });
      EXPECT_GE(listed.self[0].front().samples, region.self.front().samples);
    }
    EXPECT_EQ(samples, loaded_.profile.locations.size());
  }

 private:
  ElfAddress address_of(LocationId location) const {
    return *loaded_.modules[0]->address_of(loaded_.profile.locations[location].offset);
  }

  const LoadedProfile& loaded_;
  Selection selection_;
  LocationCosts costs_;
  CodeImages images_;
};

using SymbolShape = std::tuple<uint8_t, uint8_t, uint8_t>;  // Name, start and size.

// With namesakes, parts, aliases, overlaps, gaps and symbols that have no size.
std::vector<GeneratedSymbol> make_symbols(const std::vector<SymbolShape>& shapes) {
  constexpr std::array names = {"f", "g", "h", "f.cold", "f.part.0", "g.isra.0", "g.cold", "fg"};
  std::vector<GeneratedSymbol> symbols;

  for (const auto& [name, start, size] : shapes) {
    if (symbols.size() < 12) {
      symbols.push_back({names[name % names.size()], generated_code_address + start, size % 48U});
    }
  }
  return symbols;
}

bool is_one_record(const Symbol& part, const std::vector<GeneratedSymbol>& symbols) {
  return std::ranges::any_of(symbols, [&](const GeneratedSymbol& symbol) {
    return symbol.name == part.name && symbol.start == part.range.start.value &&
           (symbol.size == 0 || symbol.size == part.range.size());
  });
}

TEST(FunctionRanges, HoldTheirSamplesInAnySymbolTable) {
  const std::string path = testing::TempDir() + "generated-" + std::to_string(getpid());

  EXPECT_TRUE(
      rc::check([&](const std::vector<SymbolShape>& shapes, std::string code, uint32_t seed) {
        const std::vector<GeneratedSymbol> symbols = make_symbols(shapes);
        code.resize(320, '\x90');
        write_file(path, generate_binary(code, symbols));

        std::mt19937 random(seed);
        std::set<uint64_t> offsets;
        while (offsets.size() < 24) {
          offsets.insert(generated_code_offset + random() % code.size());
        }

        const LoadedProfile loaded = sample_binary(path, offsets);
        RangeCheck check(loaded);
        check.check_regions();
        for (LocationId location = 0; location < offsets.size(); ++location) {
          if (const auto annotation = check.check_location(location)) {
            for (const Symbol& part : annotation->listing.functions.front().parts) {
              RC_ASSERT(is_one_record(part, symbols));
            }
          }
        }
        RC_ASSERT(!testing::Test::HasFailure());
      }));
  std::filesystem::remove(path);
}

TEST(FunctionRanges, ASymbolMayBridgeTheGapInASplitFunction) {
  const std::string path = testing::TempDir() + "bridged-" + std::to_string(getpid());
  constexpr uint64_t start = generated_code_address;
  write_file(
      path, generate_binary(std::string(90, '\x90'),
                            {{"f", start, 40}, {"g", start + 36, 18}, {"f.cold", start + 50, 40}}));

  constexpr uint64_t offset = generated_code_offset;
  const LoadedProfile loaded = sample_binary(path, {offset, offset + 38, offset + 45, offset + 52});
  RangeCheck(loaded).check_regions();
  std::filesystem::remove(path);
}

std::string library_of(const char* function) {
  Dl_info library = {};
  dladdr(dlsym(RTLD_NEXT, function), &library);
  return library.dli_fname;
}

TEST(FunctionRanges, HoldTheirSamplesInRealBinaries) {
  std::mt19937 random(1);

  for (const std::string& path : {library_of("gnu_get_libc_version"), library_of("__cxa_demangle"),
                                  std::string("/bin/bash"), std::string("/usr/bin/python3")}) {
    const ElfFilePointer file = ElfFile::map(File::open(path));
    const ElfSection& text = *file->view().find_section(".text");
    std::set<uint64_t> offsets;
    while (offsets.size() < 40) {
      offsets.insert(text.offset.value + random() % text.bytes.size());
    }

    const LoadedProfile loaded = sample_binary(path, offsets);
    RangeCheck check(loaded);
    size_t bounded = 0;
    for (LocationId location = 0; location < offsets.size(); ++location) {
      bounded += check.check_location(location) ? 1 : 0;
    }
    EXPECT_GT(bounded, offsets.size() / 2) << path;
    check.check_regions();
  }
}

}  // namespace
}  // namespace hotlens

// The tables of a Go program: its names, frame sizes, lines and inlined calls.
#include "symbols/elf_file.h"
#include "symbols/go/scopes.h"
#include "symbols/go/unwinding.h"

namespace hotlens {
namespace {

void read_all(const ElfView& binary, const go::Program& program) {
  constexpr uint64_t probed_size = 64;
  std::vector<ElfAddress> addresses;

  for (uint64_t offset = 0; offset < probed_size && program[0].start.value < INT64_MAX; ++offset) {
    const ElfAddress address = addresses.emplace_back(program[0].start + offset);
    if (const auto function = program.find(address)) {
      go::find_unwind_rule(binary, program, *function, address);
    }
  }

  program.symbols();
  go::read_source_scopes(program, addresses, true);
  go::find_inlined_calls(program, "main.inner");
}

}  // namespace
}  // namespace hotlens

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;
  const auto file = ElfFile::from_memory("fuzz", std::string(data, data + size));

  if (const auto program = file ? go::Program::read(file->view()) : nullptr) {
    read_all(file->view(), *program);
  }
  return 0;
}

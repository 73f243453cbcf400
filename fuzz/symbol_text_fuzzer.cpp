// The text formats that hold names: perf maps, kallsyms, and the names themselves.
#include "support/terminal.h"
#include "symbols/kallsyms.h"
#include "symbols/perf_map.h"
#include "symbols/short_name.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;
  const std::string text(data, data + size);

  parse_perf_map(text);

  const Kallsyms kallsyms(text);
  kallsyms.kernel_symbols({.anchor_symbol = "_text", .anchor_address = {0x1000}});
  kallsyms.module_symbols({.path = "[a]", .mapped_range = {{0x1000}, {0x2000}}});

  shorten_to_width(printable(short_name(source_name(text).name)), 20);
  return 0;
}

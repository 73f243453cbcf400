// Prints where the instructions of every function of a binary start, as the annotator decodes them.
// Each line is a function's start, its end, and then the size of each instruction, which is
// negative for bytes that do not decode.
#include "analysis/annotation/listing.h"
#include "support/error.h"
#include "support/output.h"

namespace hotlens {
namespace {

void list_section(const Module& module, const CodeImage& image, ElfRange section, Output& output) {
  for (ElfAddress address = section.start; address < section.end;) {
    const auto function = function_at(module, address);
    if (!function) {
      address = address + 1;
      continue;
    }

    output.print("{} {}", function->range.start.value, function->range.end.value);
    for (const Instruction& instruction : decode_flow(image, function->range)) {
      output.print(" {}{}", instruction.flow == Flow::undecoded ? "-" : "", instruction.size);
    }
    output.write("\n");
    address = function->range.end;
  }
}

void list_binary(const std::string& path) {
  const ElfFilePointer file = ElfFile::map(File::open(path));
  if (!file) {
    throw Error("{}: not an ELF file", path);
  }

  const Code code = {.kind = CodeKind::file, .path = path, .build_id = file->build_id()};
  const Modules modules = {std::make_shared<Module>(code, std::make_shared<SearchContext>())};
  CodeImages images(modules);
  if (!images[0].image) {
    throw Error("{}", images[0].missing.cause);
  }

  Output output;
  for (const ElfSection& section : file->view().sections()) {
    if (section.is_code()) {
      list_section(*modules[0], *images[0].image, section.range, output);
    }
  }
  output.commit();
}

}  // namespace
}  // namespace hotlens

int main(int count, char** arguments) try {
  if (count != 2) {
    throw hotlens::Error("usage: list_instructions BINARY");
  }
  hotlens::list_binary(arguments[1]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 1;
}

// Where the annotator gets the bytes and the scopes of a piece of code. It knows nothing else about
// where code comes from.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "disasm/decoder.h"
#include "symbols/dwarf/line_header.h"
#include "symbols/dwarf/source_scopes.h"
#include "symbols/module.h"

namespace hotlens {

// Addresses are those of the module's symbols, or in a blob runtime addresses. Spans of them are
// sorted.
class CodeImage {
 public:
  virtual ~CodeImage() = default;

  virtual Architecture architecture() const = 0;

  // Fewer than `size` where the image ends. They live as long as the image.
  virtual Bytes bytes_at(ElfAddress address, uint64_t size) const = 0;

  // The instructions cover the range, as far as it has bytes. See decode_all() for `known_starts`.
  virtual std::vector<Instruction> decode(ElfRange range, Syntax syntax,
                                          std::span<const uint64_t> known_starts) const;

  // At most `room` bytes after its address.
  virtual uint64_t end_of_instruction(ElfAddress address, uint64_t room, Decoder& decoder) const;

  virtual SourceScopes scopes_at(std::span<const ElfAddress> addresses) const = 0;
  virtual std::map<std::string, Md5> checksums_at(std::span<const ElfAddress> addresses) const = 0;

  // An address in each place where the function that the scopes name so was inlined.
  virtual std::vector<ElfAddress> find_inlined(std::string_view name) const = 0;

  // Readable, and empty for those that have no name. They may come in any order.
  virtual std::vector<std::string> name_all(std::span<const Reference> references) const = 0;

  // Why the listing may not be quite what ran.
  virtual std::vector<std::string> caveats() const = 0;
};

struct MissingCode {
  std::string cause;
  Attempts attempts;
  std::string fix;
};

struct FoundImage {
  std::unique_ptr<CodeImage> image;
  MissingCode missing;  // If there is no image.
};

// Opens the image of each piece of code on first use.
class CodeImages {
 public:
  explicit CodeImages(const Modules& modules) : modules_(modules) {}

  const FoundImage& operator[](CodeId code) { return of(code, nullptr); }

  // Generated code has an image for each blob.
  const FoundImage& of(CodeId code, const CodeBlob* blob);

 private:
  const Modules& modules_;
  std::map<std::pair<CodeId, const CodeBlob*>, FoundImage> found_;
};

// The symbol that holds an address, or else its entry in the unwind table, which has no name.
std::optional<Symbol> function_at(const Module& module, ElfAddress address);

// `name` or `name+0x1c`.
std::string with_offset(std::string name, uint64_t offset);

// A symbol's short name, which keeps the suffix of a part: `parse.cold`.
std::string readable_name(const Symbol& symbol, const Code& code);

}  // namespace hotlens

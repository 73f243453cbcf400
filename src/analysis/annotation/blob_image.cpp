#include "analysis/annotation/blob_image.h"

#include <fmt/core.h>

#include <algorithm>

#include "disasm/printed_instruction.h"
#include "model/code_blob.h"

namespace hotlens {
namespace {

Instruction missing_from_log(uint64_t address, uint32_t size) {
  return {
      .address = address, .size = size, .flow = Flow::undecoded, .mnemonic = "(not in the log)"};
}

class BlobImage final : public CodeImage {
 public:
  explicit BlobImage(const CodeBlob& blob)
      : blob_(blob), content_(*blob.content), start_(blob.range.start.value) {}

  Architecture architecture() const override { return blob_.architecture; }

  Bytes bytes_at(ElfAddress address, uint64_t size) const override {
    const uint64_t offset = address.value - start_;
    const auto gap = std::ranges::upper_bound(content_.gaps, offset, {}, &BlobContent::Gap::end);

    Bytes known = as_bytes(content_.bytes);
    known = slice_from(gap != content_.gaps.end() ? known.first(gap->start) : known, offset);
    return known.first(std::min<uint64_t>(size, known.size()));
  }

  // The range is always the whole blob.
  std::vector<Instruction> decode(ElfRange range, Syntax syntax,
                                  std::span<const uint64_t> known_starts) const override {
    if (content_.bytes.empty()) {
      return read_printed();
    }

    std::vector<Instruction> instructions;
    const auto decode_up_to = [&](ElfAddress end) {
      std::ranges::move(CodeImage::decode({range.start, end}, syntax, known_starts),
                        std::back_inserter(instructions));
    };

    for (const BlobContent::Gap gap : content_.gaps) {
      decode_up_to({start_ + gap.start});
      instructions.push_back(missing_from_log(start_ + gap.start, gap.end - gap.start));
      range.start = {start_ + gap.end};
    }
    decode_up_to(range.end);
    return instructions;
  }

  // A log has no bytes by which to tell.
  uint64_t end_of_instruction(ElfAddress address, uint64_t room, Decoder& decoder) const override {
    if (!content_.bytes.empty()) {
      return CodeImage::end_of_instruction(address, room, decoder);
    }

    const auto next = std::ranges::upper_bound(content_.printed, address.value - start_, {},
                                               &BlobContent::PrintedInstruction::offset);
    return next != content_.printed.end() ? start_ + next->offset : blob_.range.end.value;
  }

  SourceScopes scopes_at(std::span<const ElfAddress> addresses) const override {
    SourceScopes scopes;
    HashMap<uint32_t, uint32_t> numbers;

    for (const ElfAddress address : addresses) {
      std::vector<SourceFrame>& chain = scopes.chains.emplace_back();

      for (const BlobScope& scope :
           content_.chain_at(address.value - start_, AddressRole::instruction)) {
        const auto [found, is_new] = numbers.try_emplace(scope.function, scopes.names.size());
        if (is_new) {
          const RecordedFunction& function = (*content_.functions)[scope.function];
          scopes.names.push_back(function.full_name.empty() ? function.name : function.full_name);
          scopes.files.push_back(function.file);
        }
        chain.push_back({found->second, found->second, scope.line, scope.bytecode_index});
      }
      chain.resize(std::max<size_t>(chain.size(), 1));
    }
    return scopes;
  }

  std::map<std::string, Md5> checksums_at(
      std::span<const ElfAddress> /*addresses*/) const override {
    return {};
  }
  std::vector<ElfAddress> find_inlined(std::string_view /*name*/) const override { return {}; }

  // A constant gets a name only if it points at the very start of something.
  std::vector<std::string> name_all(std::span<const Reference> references) const override {
    std::vector<std::string> names;

    for (const Reference& reference : references) {
      const bool is_outside = !blob_.range.contains({reference.address});
      TargetName target =
          is_outside && !blob_.is_moved ? content_.name_target(reference.address) : TargetName();
      names.push_back(reference.is_certain || target.offset == 0
                          ? with_offset(std::move(target.name), target.offset)
                          : "");
    }
    return names;
  }

  std::vector<std::string> caveats() const override {
    std::vector<std::string> texts;

    if (blob_.is_moved) {
      texts.push_back(blob_.name +
                      " was moved, and its bytes are those from before. The addresses that it "
                      "refers to outside itself are not the ones that ran.");
    }
    if (content_.scope_slack != 0 && !content_.ranges.empty()) {
      texts.emplace_back(
          "a log without hsdis places scopes only to within 4 bytes, so a shorter instruction may "
          "have the line of the next.");
    }
    return texts;
  }

 private:
  std::vector<Instruction> read_printed() const {
    const std::vector<BlobContent::PrintedInstruction>& printed = content_.printed;
    std::vector<Instruction> instructions;
    if (printed.front().offset != 0) {
      instructions.push_back(missing_from_log(start_, printed.front().offset));
    }

    for (size_t index = 0; index < printed.size(); ++index) {
      const uint64_t address = start_ + printed[index].offset;
      const uint64_t end =
          index + 1 < printed.size() ? start_ + printed[index + 1].offset : blob_.range.end.value;
      instructions.push_back(
          printed[index].text.empty()
              ? missing_from_log(address, end - address)
              : read_printed_instruction(printed[index].text, architecture(), address, end));
    }
    return instructions;
  }

  const CodeBlob& blob_;
  const BlobContent& content_;
  uint64_t start_;
};

}  // namespace

FoundImage open_blob(const CodeBlob& blob) {
  if (!blob.content) {
    return {nullptr,
            {"the agent did not capture this code: it was short of memory, or killed first",
             {},
             "Give it more room with its option memlimit=SIZE."}};
  }
  if (!blob.content->has_code()) {
    return {nullptr,
            {"the log gives the range of this code, but not its instructions",
             {},
             "Before JDK 13, HotSpot prints them only with hsdis. hotlens has one: see "
             "docs/jit.md."}};
  }
  return {std::make_unique<BlobImage>(blob)};
}

std::string printed_comment(const CodeBlob& blob, uint64_t address) {
  const auto& printed = blob.content->printed;
  const uint64_t offset = address - blob.range.start.value;
  const auto found =
      std::ranges::lower_bound(printed, offset, {}, &BlobContent::PrintedInstruction::offset);
  if (found == printed.end() || found->offset != offset) {
    return "";
  }

  constexpr std::string_view call = "runtime_call ";
  const std::string& comment = found->comment;
  if (comment.starts_with(call)) {
    return comment.substr(call.size());
  }
  return comment == "no_reloc" || comment == "runtime_call" ? "" : comment;
}

}  // namespace hotlens

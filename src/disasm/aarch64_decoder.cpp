// Capstone gives the text. Branches and addresses come from the encodings (Arm ARM, section C4.1),
// so that they are right also for instructions newer than Capstone.
#include "disasm/aarch64_decoder.h"

#include <capstone/capstone.h>
#include <fmt/core.h>

#include <array>

#include "support/error.h"
#include "support/shared_library.h"

namespace hotlens {
namespace {

constexpr uint32_t instruction_size = 4;
constexpr uint32_t nop = 0xd503201f;

// Loaded on demand, because its 77,000 relocations would slow every start.
const SharedLibrary& capstone() {
  static const std::string file = fmt::format("libcapstone.so.{}", CS_API_MAJOR);
  static const SharedLibrary loaded(
      file, fmt::format("disassembling AArch64 code needs {}, which is not installed", file));
  return loaded;
}

uint32_t field(uint32_t word, unsigned lowest, unsigned width) {
  return (word >> lowest) & ((1U << width) - 1);
}

uint64_t signed_field(uint32_t word, unsigned lowest, unsigned width) {
  const uint64_t sign = uint64_t{1} << (width - 1);
  return (field(word, lowest, width) ^ sign) - sign;
}

void add_flow(uint32_t word, Instruction& instruction) {
  const auto branch = [&](Flow flow, unsigned lowest, unsigned width) {
    instruction.flow = flow;
    instruction.target = instruction.address + signed_field(word, lowest, width) * 4;
  };

  if ((word & 0x7c000000) == 0x14000000) {  // b, bl
    branch(field(word, 31, 1) != 0 ? Flow::call : Flow::jump, 0, 26);
  } else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) {
    branch(Flow::conditional_jump, 5, 19);  // b.cond, cbz, cbnz
  } else if ((word & 0x7e000000) == 0x36000000) {
    branch(Flow::conditional_jump, 5, 14);  // tbz, tbnz
  } else if ((word & 0xfe000000) == 0xd6000000) {
    const uint32_t operation = field(word, 21, 3);  // br, blr, ret, also with authentication
    instruction.flow = operation == 1 ? Flow::call : Flow::leave;
    instruction.flow = operation == 0 ? Flow::jump : instruction.flow;
  } else if ((word & 0xffe0001f) == 0xd4200000 || (word & 0xffff0000) == 0) {
    instruction.flow = Flow::trap;  // brk, udf
  }
}

// An address is built by `adrp`, which gives its page, and an `add`, a load or a store.
class PageTracker {
 public:
  void follow(uint32_t word, Instruction& instruction) {
    const std::optional<uint64_t> page = pages_[field(word, 5, 5)];
    const uint64_t distance = signed_field(word, 5, 19) * 4 + field(word, 29, 2);

    if ((word & 0x9f000000) == 0x10000000) {  // adr
      instruction.reference = {instruction.address + distance};
    } else if ((word & 0x3b000000) == 0x18000000) {  // ldr of a literal
      instruction.reference = {instruction.address + signed_field(word, 5, 19) * 4, true, true};
    } else if (page && (word & 0xffc00000) == 0x91000000) {  // add
      instruction.reference = {*page + field(word, 10, 12)};
    } else if (page && (word & 0x3b000000) == 0x39000000) {  // ldr, str
      const bool is_quad = (word & 0x04800000) == 0x04800000;
      const uint64_t offset = field(word, 10, 12) << (is_quad ? 4 : field(word, 30, 2));
      instruction.reference = {*page + offset, true, true};
    }

    forget_overwritten(word, instruction.flow);
    if ((word & 0x9f000000) == 0x90000000) {  // adrp
      pages_[field(word, 0, 5)] = (instruction.address & ~uint64_t{0xfff}) + (distance << 12);
    }
  }

 private:
  // Forgetting too much only costs a name.
  void forget_overwritten(uint32_t word, Flow flow) {
    if (flow != Flow::next && flow != Flow::conditional_jump) {
      pages_ = {};
    }
    if (flow == Flow::next) {
      pages_[field(word, 0, 5)].reset();
    }
    if ((word & 0x3a000000) == 0x28000000) {  // ldp
      pages_[field(word, 10, 5)].reset();
    }
  }

  std::array<std::optional<uint64_t>, 32> pages_;
};

class Aarch64Decoder final : public Decoder {
 public:
  Aarch64Decoder() {
    if (HOTLENS_FUNCTION_OF(capstone(), cs_open)(CS_ARCH_ARM64, CS_MODE_ARM, &handle_) !=
        CS_ERR_OK) {
      throw Error("the installed Capstone was built without AArch64");
    }
  }
  Aarch64Decoder(const Aarch64Decoder&) = delete;
  ~Aarch64Decoder() override { close_(&handle_); }

  Instruction decode(Bytes bytes, uint64_t address) override {
    if (bytes.size() < instruction_size) {
      return undecoded(bytes, address);
    }

    const auto word = load<uint32_t>(bytes.data());
    Instruction instruction = {
        .address = address, .size = instruction_size, .is_padding = word == nop || word == 0};
    add_flow(word, instruction);
    pages_.follow(word, instruction);

    const uint8_t* code = bytes.data();
    size_t size = instruction_size;
    cs_insn decoded = {};
    if (disassemble_(handle_, &code, &size, &address, &decoded)) {
      instruction.mnemonic = decoded.mnemonic;
      instruction.operands = decoded.op_str;
    } else {
      instruction.mnemonic = ".inst";
      instruction.operands = fmt::format("{:#010x}", word);
    }
    return instruction;
  }

 private:
  decltype(&cs_disasm_iter) disassemble_ = HOTLENS_FUNCTION_OF(capstone(), cs_disasm_iter);
  decltype(&cs_close) close_ = HOTLENS_FUNCTION_OF(capstone(), cs_close);
  csh handle_ = 0;
  PageTracker pages_;
};

}  // namespace

std::unique_ptr<Decoder> make_aarch64_decoder() {
  return std::make_unique<Aarch64Decoder>();
}

}  // namespace hotlens

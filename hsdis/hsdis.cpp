// The disassembler that HotSpot loads for -XX:+PrintAssembly. The protocol is that of the JDK's
// hsdis.h: the library prints each instruction between two events, at which HotSpot adds the
// address and its comments.
#include <cinttypes>
#include <cstdio>
#include <exception>

#include "disasm/decoder.h"
#include "support/text.h"

namespace hotlens {
namespace {

using EventCallback = void* (*)(void* stream, const char* event, void* argument);
using PrintCallback = int (*)(void* stream, const char* format, ...);

// For print-raw, HotSpot passes a FILE and no callbacks.
class Host {
 public:
  Host(EventCallback on_event, void* event_stream, PrintCallback printer, void* print_stream)
      : on_event_(on_event), event_stream_(event_stream), print_(printer), stream_(print_stream) {}

  bool is_raw() const { return on_event_ == nullptr; }

  // Returns whether the host has acted on it.
  bool announce(const char* event, uint64_t address) const {
    void* argument = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
    return !is_raw() && on_event_(event_stream_, event, argument) != nullptr;
  }

  void print(const std::string& text) const {
    if (print_ != nullptr) {
      print_(stream_, "%s", text.c_str());
    } else {
      std::fputs(text.c_str(), stream_ != nullptr ? static_cast<FILE*>(stream_) : stdout);
    }
  }

  // HotSpot knows this format, and starts a line only if it is not at the start of one.
  void end_line() const {
    if (print_ != nullptr) {
      print_(stream_, "\n");
    } else {
      print("\n");
    }
  }

 private:
  EventCallback on_event_;
  void* event_stream_;
  PrintCallback print_;
  void* stream_;
};

// -XX:PrintAssemblyOptions is a list of words, most of which are for HotSpot.
Syntax choose_syntax(std::string_view options) {
  while (!options.empty()) {
    if (trim(take_until(options, ',')) == "intel") {
      return Syntax::intel;
    }
  }
  return Syntax::att;
}

// HotSpot prints the target of a branch, because it can name its stubs.
void print_instruction(const Instruction& instruction, const Host& host) {
  constexpr size_t mnemonic_width = 6;
  std::string text = instruction.mnemonic;
  if (instruction.operands.empty()) {
    host.print(text);
    return;
  }

  text.resize(std::max(text.size(), mnemonic_width), ' ');
  text += ' ';
  const size_t last_operand = instruction.operands.rfind(' ') + 1;
  host.print(text + instruction.operands.substr(0, last_operand));

  if (!instruction.target || !host.announce("addr/", *instruction.target)) {
    host.print(instruction.operands.substr(last_operand));
  }
}

// Returns the number of bytes that it has decoded.
size_t disassemble(Bytes code, uint64_t start, Syntax syntax, const Host& host, bool ends_lines) {
  const auto decoder = make_decoder(host_architecture, syntax);
  size_t offset = 0;

  host.announce("insns", start);
  while (offset < code.size()) {
    const Instruction instruction = decoder->decode(code.subspan(offset), start + offset);
    host.announce("insn", instruction.address);
    print_instruction(instruction, host);
    host.announce("/insn", instruction.end());

    if (ends_lines) {
      host.end_line();
    }
    offset += instruction.size;
  }
  host.announce("/insns", start + offset);
  return offset;
}

}  // namespace
}  // namespace hotlens

// `buffer` holds the code of `start`. Returns the address after the last instruction.
// NOLINTNEXTLINE(readability-function-size): HotSpot sets the parameters.
extern "C" [[gnu::visibility("default")]] void* decode_instructions_virtual(
    uintptr_t start, uintptr_t end, unsigned char* buffer, uintptr_t length,
    hotlens::EventCallback on_event, void* event_stream, hotlens::PrintCallback print,
    void* print_stream, const char* options, int ends_lines) {
  const hotlens::Host host(on_event, event_stream, print, print_stream);
  const hotlens::Bytes code(buffer, std::min(length, end - std::min(start, end)));

  try {
    const hotlens::Syntax syntax = hotlens::choose_syntax(options != nullptr ? options : "");
    return buffer + disassemble(code, start, syntax, host, ends_lines != 0 || host.is_raw());
  } catch (const std::exception& error) {
    host.print(error.what());
    host.end_line();
    return buffer + code.size();
  }
}

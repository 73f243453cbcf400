// Walks garbage: the input is the registers, the stack and the call-frame instructions.
#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"
#include "core/unwind/frame_program.h"
#include "core/unwind/walker.h"

namespace hotlens {
namespace {

// Every address lies in one function. Its low bits choose the row, or a rule without a table.
class GarbageCode {
 public:
  GarbageCode(const RegisterRoles& roles, Bytes instructions)
      : roles_(roles),
        section_{instructions},
        entry_{{.code_alignment = 1,
                .data_alignment = -8,
                .return_address_register = roles.return_address,
                .instructions = instructions.first(0)},
               {{0}, {256}},
               instructions} {}

  const UnwindRule* enter(CodeAddress address) {
    constexpr RuleKind without_table[] = {RuleKind::frame_record, RuleKind::after_clone,
                                          RuleKind::signal_context};
    const uint64_t offset = address.lookup().value % 256;

    row_ =
        offset < std::size(without_table) ? std::nullopt : compute_row(section_, entry_, {offset});
    rule_ = row_ ? compile_rule(*row_, roles_)
                 : UnwindRule{.kind = without_table[offset % std::size(without_table)]};
    return ++depth_ < most_entered ? &rule_ : nullptr;
  }

  const FrameRow* row(CodeAddress /*address*/) const { return row_ ? &*row_ : nullptr; }
  void restart() { depth_ = 0; }

 private:
  static constexpr unsigned most_entered = 64;

  const RegisterRoles& roles_;
  FrameSection section_;
  FrameEntry entry_;
  std::optional<FrameRow> row_;
  UnwindRule rule_;
  unsigned depth_ = 0;
};

void walk_garbage(ByteCursor input) {
  const auto choices = input.read<uint8_t>();
  const RegisterRoles& roles =
      (choices & 1) != 0 ? aarch64::register_roles : x86_64::register_roles;
  const uint64_t stack_start = (choices & 2) != 0 ? -uint64_t{64} : 64;

  Registers registers;
  registers.program_counter.address = {input.read<uint8_t>()};
  registers.set(roles.stack_pointer, stack_start);
  registers.set(roles.frame_pointer, stack_start + input.read<int8_t>());
  registers.set(input.read<uint8_t>() % register_count, input.read<uint64_t>());

  const Bytes instructions = input.take(input.read<uint8_t>());
  if (input.ok()) {
    GarbageCode code(roles, instructions);
    walk_stack(roles, registers, {stack_start, input.rest(), (choices & 4) != 0}, code);
  }
}

}  // namespace
}  // namespace hotlens

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotlens::walk_garbage(hotlens::ByteCursor({data, size}));
  return 0;
}

#include "sources/perf_data/chain_splice.h"

#include "sources/perf_data/chain_check.h"

namespace hotlens::perf_data {
namespace {

// Where the chain has the return address of a frame record. This repeats the kernel's walk in the
// copy, so a chain that went astray before it got there is not used.
std::optional<size_t> position_of(uint64_t wanted, const RecordedChain& chain,
                                  const StackMemory& memory) {
  uint64_t record = chain.first_record;

  for (size_t index = chain.begin + 1; index < chain.end; ++index) {
    if (record == wanted) {
      return index;
    }

    const auto next = memory.read(record);
    if (!next || memory.read(record + sizeof(uint64_t)) != chain.words[index]) {
      break;
    }
    record = *next;
  }
  return std::nullopt;
}

}  // namespace

StackEnd splice_chain(FrameList& list, const RecordedChain& chain, const StackMemory& memory,
                      uint64_t record, StackEnd end, Architecture architecture) {
  const size_t walked = list.size();
  const bool has_switched = list.role_of(list.frames().back()) == FunctionRole::stack_switch;
  const bool has_run_off =
      end == StackEnd::stack_copy_too_small || end == StackEnd::stack_not_captured;

  end = has_switched ? StackEnd::stack_not_captured : end;
  // On AArch64, Go saves the frame pointer below its frame, and a walk does not restore it.
  const bool may_splice = architecture == Architecture::x86_64 && (has_switched || has_run_off);
  const auto position = may_splice ? position_of(record, chain, memory) : std::nullopt;
  if (!position) {
    return end;
  }

  list.skip_frames(walked - 1 - list.part_start());
  for (size_t index = *position; index < chain.end; ++index) {
    list.add({{chain.words[index]}, AddressRole::return_address});
  }

  // Go code all keeps frame pointers, so there a part of the stack is worth more than none.
  const StackEnd spliced_end = check_frame_pointer_chain(list, architecture, chain.is_at_limit);
  if (spliced_end == StackEnd::complete || has_switched) {
    return spliced_end;
  }

  list.truncate(walked);
  return end;
}

}  // namespace hotlens::perf_data

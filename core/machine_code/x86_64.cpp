#include "core/machine_code/x86_64.h"

#include <algorithm>

namespace hotlens::x86_64 {
namespace {

using namespace std::string_view_literals;

// NOLINTBEGIN(modernize-raw-string-literal): these are bytes, even where they spell letters.
constexpr auto endbr64 = "\xf3\x0f\x1e\xfa"sv;
constexpr auto bnd_prefix = "\xf2"sv;
constexpr auto jmp_through_rip = "\xff\x25"sv;
constexpr auto push_through_rip = "\xff\x35"sv;
constexpr auto push_immediate = "\x68"sv;
constexpr auto push_r11 = "\x41\x53"sv;
constexpr auto mov_to_r11d = "\x41\xbb"sv;
constexpr auto push_rbp = "\x55"sv;
constexpr auto mov_rsp_to_rbp = "\x48\x89\xe5"sv;
constexpr auto frame_setup = "\x55\x48\x89\xe5"sv;
constexpr auto ret = "\xc3"sv;
// NOLINTEND(modernize-raw-string-literal)

// syscall; test %rax,%rax; jl. glibc's clone and clone3 end their unwind entry before these.
constexpr auto clone_system_call = "\x0f\x05\x48\x85\xc0\x7c"sv;
constexpr uint64_t clone_sequence_size = 10;

constexpr uint64_t plt_entry_size = 16;

// Compilers schedule other instructions into the prologue, but not many.
constexpr uint64_t longest_prologue = 48;

bool skip_if(ByteCursor& cursor, std::string_view pattern, uint64_t operand_size = 0) {
  const bool matches = as_text(cursor.rest()).starts_with(pattern);
  cursor.skip(matches ? pattern.size() + operand_size : 0);
  return matches;
}

UnwindRule below_return_address(int32_t pushed_words) {
  return {.kind = RuleKind::from_stack_pointer,
          .return_address_slot = -1,
          .cfa_offset = 8 * (pushed_words + 1)};
}

bool follows_clone(const CodePosition& position) {
  const uint64_t first = position.offset - std::min(position.offset, clone_sequence_size - 1);
  const uint64_t found =
      as_text(position.code).substr(first, 2 * clone_sequence_size).find(clone_system_call);

  return found != std::string_view::npos && first + found < position.offset;
}

// V8's built-in functions test for their fast paths first, and build a frame only where they need
// one.
UnwindRule rule_with_late_prologue(const CodePosition& position) {
  const std::string_view code = as_text(position.code);

  return code.substr(0, position.offset).find(frame_setup) != std::string_view::npos
             ? UnwindRule::frame_record()
             : UnwindRule::stop(StackEnd::no_unwind_table);
}

UnwindRule rule_in_function(const CodePosition& position) {
  const std::string_view prologue = as_text(position.code).substr(0, longest_prologue);
  const uint64_t move = prologue.find(mov_rsp_to_rbp);
  const uint64_t push = move == std::string_view::npos ? move : prologue.rfind(push_rbp, move);

  // A function that does not set rbp leaves its caller's there: following it would skip a frame.
  if (push == std::string_view::npos) {
    return position.role == AddressRole::return_address
               ? rule_with_late_prologue(position)
               : UnwindRule::stop(StackEnd::no_unwind_table);
  }
  if (position.offset <= move) {
    return below_return_address(position.offset <= push ? 0 : 1);
  }
  return UnwindRule::frame_record();
}

}  // namespace

void find_plt_stubs(Bytes code, ElfAddress start, std::vector<PltStub>& stubs) {
  for (uint64_t offset = 0; offset < code.size();) {
    ByteCursor cursor(code, offset);
    skip_if(cursor, endbr64);
    skip_if(cursor, mov_to_r11d, 4);
    skip_if(cursor, bnd_prefix);

    if (!skip_if(cursor, jmp_through_rip)) {
      offset += 8;
      continue;
    }

    const auto distance = cursor.read<int32_t>();
    const ElfAddress slot = start + cursor.position() + distance;

    // Only a bare jump fits the short form, which has 8 bytes.
    const bool is_short = cursor.position() - offset <= 8 && !skip_if(cursor, push_immediate);
    const uint64_t size = is_short ? 8 : plt_entry_size;
    stubs.push_back({{start + offset, start + offset + size}, slot});
    offset += size;
  }
}

UnwindRule rule_in_plt(Bytes plt, uint64_t offset) {
  const uint64_t entry = offset - offset % plt_entry_size;
  ByteCursor cursor(plt, entry);
  int32_t pushed_words = 0;

  // Count the pushes that this entry has made so far.
  while (cursor.ok() && cursor.position() < offset) {
    if (skip_if(cursor, push_immediate, 4) || skip_if(cursor, push_through_rip, 4) ||
        skip_if(cursor, push_r11)) {
      ++pushed_words;
    } else if (!skip_if(cursor, endbr64) && !skip_if(cursor, bnd_prefix) &&
               !skip_if(cursor, jmp_through_rip, 4) && !skip_if(cursor, mov_to_r11d, 4)) {
      break;
    }
  }

  // The first entry of a lazy table is reached with the index of the relocation on the stack.
  const bool is_lazy_header = entry == 0 && as_text(plt).starts_with(push_through_rip);
  return below_return_address(pushed_words + (is_lazy_header ? 1 : 0));
}

UnwindRule rule_from_code(const CodePosition& position) {
  if (position.role == AddressRole::instruction && position.offset < position.code.size()) {
    const std::string_view here = as_text(position.code).substr(position.offset);

    if (follows_clone(position)) {
      UnwindRule rule = below_return_address(0);
      rule.kind = RuleKind::after_clone;
      return rule;
    }
    if (here.starts_with(ret) || (position.starts_at_function && position.offset == 0)) {
      return below_return_address(0);
    }
  }

  return position.starts_at_function ? rule_in_function(position) : UnwindRule::frame_record();
}

}  // namespace hotlens::x86_64

#include "agent/hotspot/methods.h"

#include "agent/hotspot/compressed_stream.h"

namespace hotlens::agent {
namespace {

constexpr uint8_t has_line_table = 1;

// JVM_RECOGNIZED_METHOD_MODIFIERS
constexpr uint16_t modifier_mask = 0x1dff;

bool is_pointer(uint64_t address) {
  return address % 8 == 0 && address >= 4096 && address < uint64_t{1} << 48;
}

// Each byte holds a step of the bytecode index and one of the line. 0xff announces larger steps.
std::span<const LineStart> read_lines(CompressedStream stream, std::span<LineStart> room) {
  LineStart start = {};
  size_t count = 0;

  for (uint8_t byte = 0; count < room.size() && (byte = stream.read_byte()) != 0;) {
    start.bytecode_index += byte == 0xff ? stream.read_signed() : byte >> 3;
    start.line += byte == 0xff ? stream.read_signed() : byte & 7;
    room[count++] = start;
  }
  return room.first(count);
}

}  // namespace

std::string_view Methods::symbol_text(uint64_t symbol) const {
  if (symbol == 0) {
    return {};
  }
  return {reinterpret_cast<const char*>(symbol + layout_.pool.symbol_text.value()),
          layout_.pool.symbol_size.of<uint16_t>(symbol)};
}

std::string_view Methods::pool_text(uint64_t pool, uint16_t index) const {
  if (!is_pointer(pool) || index >= layout_.pool.size.of<uint32_t>(pool)) {
    return {};
  }

  // JDK 8 marks some entries in the lowest bit.
  return symbol_text(peek(pool + layout_.pool.entries.value() + 8 * index) & ~uint64_t{1});
}

std::string_view Methods::name_of(uint64_t method) const {
  const uint64_t constant_part = is_pointer(method) ? layout_.method.constant_part.of(method) : 0;
  if (!is_pointer(constant_part)) {
    return {};
  }
  return pool_text(layout_.method.pool.of(constant_part),
                   layout_.method.name_index.of<uint16_t>(constant_part));
}

std::optional<KnownMethod> Methods::copy(uint64_t method, const Trace& trace) const {
  MethodDescription description = {.name = name_of(method)};
  if (description.name.empty()) {
    return std::nullopt;
  }

  const uint64_t constant_part = layout_.method.constant_part.of(method);
  const uint64_t pool = layout_.method.pool.of(constant_part);
  description.signature =
      pool_text(pool, layout_.method.signature_index.of<uint16_t>(constant_part));
  if (!description.signature.starts_with('(')) {
    return std::nullopt;
  }

  description.class_name = symbol_text(layout_.pool.class_name.of(layout_.pool.holder.of(pool)));
  description.modifiers = layout_.method.access_flags.of<uint16_t>(method) & modifier_mask;

  KnownMethod known = {.bytecode_size = layout_.method.bytecode_size.of<uint16_t>(constant_part),
                       .bytecodes = constant_part + layout_.method.bytecodes.value()};
  if ((layout_.method.flags.of<uint8_t>(constant_part) & has_line_table) != 0) {
    description.lines =
        read_lines({layout_, known.bytecodes + known.bytecode_size}, trace.workspace().lines);
  }

  known.entry = trace.intern_method(description);
  return known;
}

uint64_t Methods::stamp(const Trace& trace) const {
  // Classes are unloaded after a collector's pause, and redefined methods are freed at a safepoint.
  const uint32_t pauses = collections_.load(std::memory_order_relaxed) +
                          layout_.objects.safepoint_count.read<uint32_t>();
  return uint64_t{trace.generation()} << 32 | pauses;
}

std::optional<KnownMethod> Methods::find_once(uint64_t method, const Trace& trace) const {
  const auto cached = cache_.find(method, stamp(trace));
  return cached ? cached : copy(method, trace);
}

std::optional<KnownMethod> Methods::find(uint64_t method, const Trace& trace) {
  const uint64_t now = stamp(trace);
  if (const auto cached = cache_.find(method, now)) {
    return cached;
  }

  const auto known = copy(method, trace);
  if (known) {
    cache_.store(method, now, *known);
  }
  return known;
}

}  // namespace hotlens::agent

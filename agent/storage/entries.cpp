#include "agent/storage/entries.h"

#include <algorithm>

namespace hotlens::agent {

MethodDescription MethodDescription::decode(Bytes entry) {
  ByteCursor cursor(entry);
  const auto header = cursor.read<MethodHeader>();

  MethodDescription method = {.modifiers = header.modifiers};
  method.lines = array_in<LineStart>(cursor.take_array(header.line_count, sizeof(LineStart)));
  method.class_name = as_text(cursor.take(header.class_name_size));
  method.name = as_text(cursor.take(header.name_size));
  method.signature = as_text(cursor.take(header.signature_size));
  return method;
}

Bytes MethodDescription::encode(std::span<uint8_t> buffer) const {
  const MethodHeader header = {
      .modifiers = modifiers,
      .line_count = static_cast<uint16_t>(lines.size() <= most_lines ? lines.size() : 0),
      .class_name_size = static_cast<uint16_t>(class_name.size()),
      .name_size = static_cast<uint16_t>(name.size()),
      .signature_size = static_cast<uint16_t>(signature.size())};

  uint8_t* end = buffer.data();
  for (const Bytes part :
       {bytes_of(std::span(&header, 1)), bytes_of(lines.first(header.line_count)),
        as_bytes(class_name).first(header.class_name_size), as_bytes(name).first(header.name_size),
        as_bytes(signature).first(header.signature_size)}) {
    end = std::copy(part.begin(), part.end(), end);
  }
  return {buffer.data(), end};
}

int32_t MethodDescription::line_at(int32_t bytecode_index) const {
  // The table need not be in order.
  const LineStart* best = nullptr;
  for (const LineStart& start : lines) {
    if (start.bytecode_index <= bytecode_index &&
        (best == nullptr || start.bytecode_index > best->bytecode_index)) {
      best = &start;
    }
  }
  return best != nullptr ? best->line : unknown_position;
}

}  // namespace hotlens::agent

#include "agent/labels/label_set.h"

#include <algorithm>

#include "agent/storage/entries.h"

namespace hotlens::agent {
namespace {

std::u16string_view units_in(Bytes bytes) {
  const std::span<const char16_t> units = array_in<char16_t>(bytes);
  return {units.data(), units.size()};
}

}  // namespace

void LabelSetBuilder::add_log(std::u16string_view log) {
  std::array<std::u16string_view, most_label_keys> latest = {};

  while (log.size() >= label_header_units) {
    const std::u16string_view label = log.substr(0, label_header_units + log[1]);
    latest[label[0] % most_label_keys] = label;
    log.remove_prefix(label.size());
  }

  for (size_t key = 0; key < most_label_keys; ++key) {
    if (latest[key].size() > label_header_units) {
      const EntryId label = entries_.intern(EntryType::label, bytes_of<char16_t>(latest[key]));
      labels_by_key_[key] = label != 0 ? label : unstored_labels;
    }
  }
}

EntryId LabelSetBuilder::intern() const {
  EntryId set = 0;

  for (size_t key = most_label_keys; key-- > 0;) {
    const LabelSet longer = {labels_by_key_[key], set};
    if (longer.label == 0) {
      continue;
    }

    set = entries_.intern(EntryType::label_set, bytes_of(std::span(&longer, 1)));
    if (set == 0 || longer.label == unstored_labels) {
      return unstored_labels;
    }
  }
  return set;
}

StoredLabel StoredLabel::decode(Bytes entry) {
  const std::u16string_view units = units_in(entry);
  const std::u16string_view value = units.substr(label_header_units);
  StoredLabel label = {.key = units[0] % most_label_keys};

  if ((units[0] & number_flag) == 0) {
    label.value = value;
    return label;
  }

  for (const char16_t unit : value) {
    for (const unsigned shift : {12, 8, 4, 0}) {
      label.value += u"0123456789abcdef"[unit >> shift & 0xf];
    }
  }
  return label;
}

std::string copy_labels(const InternTable& entries, EntryId labels) {
  std::string log;

  while (labels != 0 && labels != unstored_labels) {
    const auto set = load<LabelSet>(entries[labels].data());
    log += as_text(entries[set.label]);
    labels = set.rest;
  }
  return log;
}

EntryId intern_labels(InternTable& entries, const std::string& copy) {
  LabelSetBuilder builder(entries);
  builder.add_log(units_in(as_bytes(copy)));
  return builder.intern();
}

}  // namespace hotlens::agent

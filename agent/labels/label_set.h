// Labels as the Java API writes them, and as the storage keeps them.
//
// A log is a row of labels, in 16-bit units. Each has its key's number, the size of its value, and
// the value. It hides earlier labels with its key, and an empty value stands for none.
#pragma once

#include <array>

#include "agent/storage/sample_log.h"

namespace hotlens::agent {

// LabelLog.java has the same numbers.
constexpr size_t most_label_keys = 64;
constexpr size_t label_header_units = 2;
constexpr char16_t number_flag = 0x100;  // Beside the key: the value is a big-endian integer.

// In the intern table, a label is its part of a log. A set is a list, so that those that differ
// only in their trace ids share the rest.
struct LabelSet {
  EntryId label;
  EntryId rest;
};

class LabelSetBuilder {
 public:
  explicit LabelSetBuilder(InternTable& entries) : entries_(entries) {}

  // Safe in a signal handler, and with a log of any content.
  void add_log(std::u16string_view log);

  // Zero for an empty set, `unstored_labels` if the table is full.
  EntryId intern() const;

 private:
  InternTable& entries_;
  std::array<EntryId, most_label_keys> labels_by_key_ = {};
};

struct StoredLabel {
  size_t key = 0;
  std::u16string value;  // A number is spelt in hexadecimal.

  static StoredLabel decode(Bytes entry);
};

// For a sample that outlives its generation.
std::string copy_labels(const InternTable& entries, EntryId labels);
EntryId intern_labels(InternTable& entries, const std::string& copy);

}  // namespace hotlens::agent

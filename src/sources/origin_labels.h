// The labels that tell apart the samples of several files.
#pragma once

#include <algorithm>

#include "model/labels.h"

namespace hotlens {

constexpr std::string_view file_label = "file";
constexpr std::string_view host_label = "host";

// None without a file. A sample's own labels go on top of these.
inline LabelSetId origin_labels(std::string_view file, std::string_view host, LabelTable& labels) {
  if (file.empty()) {
    return no_labels;
  }

  const LabelSetId set = labels.with(no_labels, file_label, file);
  return host.empty() ? set : labels.with(set, host_label, host);
}

// Also true of an export of several files that is read back.
inline bool holds_several_files(const LabelTable& labels) {
  return std::ranges::count(labels.keys(), file_label) != 0;
}

}  // namespace hotlens

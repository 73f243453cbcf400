// Standard output, through the user's pager if it is a terminal.
#pragma once

#include <optional>
#include <string>

#include "support/output.h"

namespace hotlens::cli {

// The text is collected first, so a pager that quits early breaks no pipe.
class PagedOutput {
 public:
  // The pager is $HOTLENS_PAGER, $PAGER or less. An empty variable turns it off.
  explicit PagedOutput(bool may_page);

  Output& output() { return *output_; }

  // Returns when the user has left the pager.
  void show();

 private:
  std::string command_;
  File text_;
  std::optional<Output> output_;
};

}  // namespace hotlens::cli

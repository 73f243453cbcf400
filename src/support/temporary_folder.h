// A private folder that is removed with all that it holds, also after an error or Ctrl-C.
#pragma once

#include <string>

#include "support/interruption.h"

namespace hotlens {

// Signals wait for its end, so work in it must call stop_if_interrupted() or wait_for_child().
class TemporaryFolder {
 public:
  // Its path is `prefix` and six random letters.
  explicit TemporaryFolder(const std::string& prefix);
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  Uninterrupted uninterrupted_;
  std::string path_;
};

}  // namespace hotlens

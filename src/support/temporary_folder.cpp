#include "support/temporary_folder.h"

#include <cstdlib>
#include <filesystem>

#include "support/error.h"
#include "support/file.h"

namespace hotlens {

TemporaryFolder::TemporaryFolder(const std::string& prefix) : path_(prefix + "XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) {
    throw Error("{}: cannot make a folder in it: {}", directory_of(prefix), describe_errno());
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace hotlens

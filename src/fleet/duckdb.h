// Runs SQL in DuckDB's own program, which writes and reads all Parquet for hotlens.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/file.h"

namespace hotlens::fleet {

class DuckDb {
 public:
  // The program is $HOTLENS_DUCKDB, or `duckdb` on the PATH. Throws if it is missing or too old.
  // Zero threads stand for one per CPU.
  explicit DuckDb(unsigned threads);

  // Runs a script in a new database in memory, and returns what it printed, as bare values. The
  // script reaches the `files` by their path_of(). Throws DuckDB's message.
  std::string run(std::string_view script, const std::vector<const File*>& files) const;

 private:
  std::string execute(std::vector<std::string> words, std::string_view input,
                      const std::vector<const File*>& files) const;

  std::string program_;
  unsigned threads_;
};

// DuckDB would take `*` or `[` in a real path for a pattern, and `a=b` for a partition.
std::string path_of(const File& file);

// Anybody's text as an SQL expression.
std::string literal(std::string_view text);

// Bytes that are not UTF-8 become U+FFFD, since Parquet's strings must be.
std::string valid_text(std::string_view text);

// The whole of a file that DuckDB has written.
std::string content_of(const File& file);

}  // namespace hotlens::fleet

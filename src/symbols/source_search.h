// Finds a source file, and tells whether it is the one that was compiled.
#pragma once

#include <optional>

#include "symbols/dwarf/line_header.h"
#include "symbols/module.h"
#include "symbols/source_text.h"

namespace hotlens {

// Paths that start with the folder `from` are looked for under `to`. `.` holds all relative paths.
struct PathMapping {
  std::string from;
  std::string to;
};

// `OLD=NEW`. Throws a usage error.
PathMapping parse_path_mapping(std::string_view text);

struct SourceOptions {
  std::vector<PathMapping> mappings;
  std::string encoding;            // Empty for UTF-8, whose invalid bytes are kept.
  std::vector<std::string> roots;  // Folders and archives, for relative paths such as Java's.
};

constexpr uint64_t largest_source_size = 128'000'000;

// `ROOT:ROOT...`, as for javac. Throws a usage error if one does not exist.
void add_source_roots(std::string_view list, SourceOptions& options);

// A candidate that was found by other means than its path.
struct SuppliedSource {
  std::string name;
  std::string content;
  WallTime modified;
  std::string problem;  // Why it cannot be used.
};

// From the worst to the best.
enum class SourceState : uint8_t {
  missing,
  differs,     // Its checksum is not that of the compiled file.
  newer,       // There is no checksum, and it was changed after the binary was built.
  unverified,  // There is no checksum, and nothing speaks against it.
  verified,
};

struct SourceFile {
  SourceState state = SourceState::missing;
  std::string found_at;
  SourceText text;
  Attempts attempts;
};

// Called only once a file is found, since it costs another reading of the line tables.
using ChecksumLookup = std::function<std::optional<Md5>()>;

// `path` is as the module's debug information has it. Takes the best of the candidates.
SourceFile find_source_file(const std::string& path, const ChecksumLookup& checksum,
                            const Module& module, const SourceOptions& options,
                            const SuppliedSource* supplied = nullptr);

}  // namespace hotlens

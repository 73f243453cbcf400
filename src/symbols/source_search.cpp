#include "symbols/source_search.h"

#include <md5.h>

#include <filesystem>

#include "support/error.h"
#include "support/text.h"
#include "symbols/debuginfod.h"

namespace hotlens {
namespace {

constexpr uint64_t largest_source_size = 128'000'000;

std::optional<std::string> mapped_path(const PathMapping& mapping,
                                       const std::filesystem::path& path) {
  const std::filesystem::path rest =
      path.lexically_relative(std::filesystem::path(mapping.from).lexically_normal());

  const bool is_inside = !rest.empty() && (*rest.begin() != ".." || mapping.from == ".");
  if (!is_inside) {
    return std::nullopt;
  }
  return rest == "." ? mapping.to : (mapping.to / rest).string();
}

Paths candidates(const std::string& path, const Module& module, const SourceOptions& options) {
  Paths paths;
  for (const PathMapping& mapping : options.mappings) {
    if (auto mapped = mapped_path(mapping, path)) {
      paths.push_back(std::move(*mapped));
    }
  }

  const std::string& sysroot = module.context().options.sysroot;
  if (!sysroot.empty() && path.starts_with('/')) {
    paths.push_back(sysroot + path);
  }
  paths.push_back(path);
  return paths;
}

Md5 checksum_of(std::string_view content) {
  MD5_CTX context;
  MD5Init(&context);
  MD5Update(&context, as_bytes(content).data(), content.size());

  Md5 checksum;
  MD5Final(checksum.data(), &context);
  return checksum;
}

// A file that is stripped or copied later gets a later time, so the earlier one is the nearer.
WallTime build_time(const Module& module) {
  WallTime time = module.context().origin.ended.value_or(WallTime::max());

  for (const ElfFile* file : {module.binary(), module.debug_file()}) {
    if (file != nullptr && file->mapping() != nullptr) {
      time = std::min(time, file->mapping()->status().modified);
    }
  }
  return time;
}

class SourceSearch {
 public:
  SourceSearch(const ChecksumLookup& checksum, const SourceOptions& options)
      : checksum_(checksum), options_(options) {}

  bool is_done() const { return best_.state >= SourceState::unverified; }
  SourceFile& best() { return best_; }

  void try_path(const std::string& path, WallTime built) {
    const auto file = is_done() ? std::nullopt : File::open_regular(path);

    try {
      if (file) {
        consider(*file, built);
      } else if (!is_done()) {
        best_.attempts.push_back({path, errno == ENOENT ? "not found" : describe_errno()});
      }
    } catch (const Error& error) {
      best_.attempts.push_back({path, error.what()});
    }
  }

 private:
  void consider(const File& file, WallTime built) {
    const FileStatus status = file.status();
    if (status.size > largest_source_size) {
      throw Error("larger than {}", format_bytes(largest_source_size));
    }

    std::string content = file.read_up_to(status.size);
    SourceState state = status.modified > built ? SourceState::newer : SourceState::unverified;
    if (const std::optional<Md5> compiled = checksum_()) {
      state = checksum_of(content) == *compiled ? SourceState::verified : SourceState::differs;
    }

    if (state > best_.state) {
      best_.text = decode(std::move(content));
      best_.state = state;
      best_.found_at = file.name();
    }
  }

  SourceText decode(std::string content) const {
    if (!options_.encoding.empty()) {
      content = to_utf8(std::move(content), options_.encoding);
    }

    // Read byte by byte, each CRLF of UTF-16 would count as two lines.
    if (content.find('\0') != std::string::npos) {
      throw Error("holds NUL bytes. If it is UTF-16, pass --source-encoding UTF-16");
    }
    return SourceText(std::move(content));
  }

  const ChecksumLookup& checksum_;
  const SourceOptions& options_;
  SourceFile best_;
};

}  // namespace

PathMapping parse_path_mapping(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size()) {
    throw Error::usage("--source-map takes OLD=NEW, such as /build/app=/home/me/app, not {}", text);
  }

  // No shell expands a tilde in this position.
  std::string to(text.substr(equals + 1));
  if (const char* home = std::getenv("HOME"); home != nullptr && (to + "/").starts_with("~/")) {
    to.replace(0, 1, home);
  }

  const std::string_view from = text.substr(0, equals);
  return {std::string(from == "./" ? "." : from), to};
}

SourceFile find_source_file(const std::string& path, const ChecksumLookup& checksum,
                            const Module& module, const SourceOptions& options) {
  SourceSearch search(checksum, options);
  for (const std::string& candidate : candidates(path, module, options)) {
    search.try_path(candidate, build_time(module));
  }

  // The server keeps sources by build id, so the time of its file says nothing.
  const ElfFile* debug_file = module.debug_file();
  if (!search.is_done() && debug_file != nullptr && path.starts_with('/')) {
    if (const auto downloaded =
            debuginfod::find_source(debug_file->build_id(), path, search.best().attempts)) {
      search.try_path(*downloaded, WallTime::max());
    }
  }
  return std::move(search.best());
}

}  // namespace hotlens

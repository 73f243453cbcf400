#include "symbols/source_search.h"

#include <md5.h>

#include <filesystem>

#include "support/error.h"
#include "support/text.h"
#include "symbols/debuginfod.h"

namespace hotlens {
namespace {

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

// No shell expands a tilde in the middle of a word.
std::string with_home(std::string_view text) {
  std::string path(text);
  if (const char* home = std::getenv("HOME"); home != nullptr && (path + "/").starts_with("~/")) {
    path.replace(0, 1, home);
  }
  return path;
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
        const FileStatus status = file->status();
        check_size(status.size);
        consider({file->name(), file->read_up_to(status.size), status.modified}, built);
      } else if (!is_done()) {
        best_.attempts.push_back({path, errno == ENOENT ? "not found" : describe_errno()});
      }
    } catch (const Error& error) {
      best_.attempts.push_back({path, error.what()});
    }
  }

  void try_supplied(const SuppliedSource& source, WallTime built) {
    try {
      if (!source.problem.empty()) {
        throw Error("{}", source.problem);
      }
      check_size(source.content.size());
      consider(source, built);
    } catch (const Error& error) {
      best_.attempts.push_back({source.name, error.what()});
    }
  }

 private:
  static void check_size(uint64_t size) {
    if (size > largest_source_size) {
      throw Error("larger than {}", format_bytes(largest_source_size));
    }
  }

  void consider(SuppliedSource source, WallTime built) {
    SourceState state = source.modified > built ? SourceState::newer : SourceState::unverified;
    if (const std::optional<Md5> compiled = checksum_()) {
      state =
          checksum_of(source.content) == *compiled ? SourceState::verified : SourceState::differs;
    }

    if (state > best_.state) {
      best_.text = decode(std::move(source.content));
      best_.state = state;
      best_.found_at = std::move(source.name);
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

  const std::string_view from = text.substr(0, equals);
  return {std::string(from == "./" ? "." : from), with_home(text.substr(equals + 1))};
}

void add_source_roots(std::string_view list, SourceOptions& options) {
  const bool is_one_path = file_status(std::string(list)).has_value();

  while (!list.empty()) {
    const std::string root = with_home(take_until(list, is_one_path ? '\0' : ':'));
    if (root.empty()) {
      continue;
    }
    if (!file_status(root)) {
      throw Error::usage("--source-path {}: {}", root, describe_errno());
    }
    options.roots.push_back(root);
  }
}

SourceFile find_source_file(const std::string& path, const ChecksumLookup& checksum,
                            const Module& module, const SourceOptions& options,
                            const SuppliedSource* supplied) {
  SourceSearch search(checksum, options);
  if (supplied != nullptr) {
    search.try_supplied(*supplied, build_time(module));
  }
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

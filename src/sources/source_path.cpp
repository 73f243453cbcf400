#include "sources/source_path.h"

#include <algorithm>
#include <filesystem>

#include "sources/limits.h"
#include "sources/pack/libarchive.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

namespace fs = std::filesystem;

// The names that a class's source may have. Kotlin puts the functions of Foo.kt into FooKt.
std::vector<std::string> spellings_of(std::string_view path) {
  constexpr std::string_view java = ".java";
  std::vector<std::string> spellings = {std::string(path)};
  if (!path.ends_with(java) && file_name_of(path).find('.') != std::string_view::npos) {
    return spellings;
  }

  const std::string stem(path.substr(0, path.size() - (path.ends_with(java) ? java.size() : 0)));
  for (const char* extension : {".java", ".kt", ".scala", ".groovy"}) {
    spellings.push_back(stem + extension);
  }
  if (stem.ends_with("Kt")) {
    spellings.push_back(stem.substr(0, stem.size() - 2) + ".kt");
  }
  return spellings;
}

// Looks at each file of one root once, whatever the number of files that are wanted.
class RootSearch {
 public:
  explicit RootSearch(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
      for (std::string& spelling : spellings_of(path)) {
        wanted_.emplace(std::move(spelling), path);
      }
    }
  }

  // `inner` is relative to the root. read() is called only for a file that is wanted.
  void offer(std::string_view inner, const std::function<SuppliedSource()>& read) {
    for (std::string_view tail = inner; !tail.empty(); take_until(tail, '/')) {
      if (const auto found = wanted_.find(tail); found != wanted_.end()) {
        add(found->second, tail.size() == inner.size(), read());
        return;
      }
    }
  }

  void move_to(std::map<std::string, SuppliedSource>& sources) {
    for (auto& [path, found] : found_) {
      sources.emplace(path, std::move(found.source));
    }
  }

 private:
  struct Found {
    SuppliedSource source;
    bool is_direct = false;  // The root is that of its package.
  };

  void add(const std::string& path, bool is_direct, SuppliedSource source) {
    const auto [entry, is_new] = found_.try_emplace(path);
    Found& found = entry->second;

    if (is_new || (is_direct && !found.is_direct)) {
      found = {std::move(source), is_direct};
    } else if (is_direct == found.is_direct && source.content != found.source.content) {
      found.source.problem = fmt::format(
          "not used, since {} differs and fits as well. Give the folder of its package's root",
          source.name);
    }
  }

  std::map<std::string, std::string, std::less<>> wanted_;  // By spelling.
  std::map<std::string, Found> found_;
};

SuppliedSource read_plain_file(const std::string& path) {
  const auto file = File::open_regular(path);
  if (!file) {
    return {.name = path, .problem = describe_errno()};
  }
  return {path, file->read_up_to(largest_source_size + 1), file->status().modified};
}

void search_folder(const fs::path& root, RootSearch& search) {
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);

  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string& path = entry->path().native();
    if (file_name_of(path).starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }

    std::string_view inner = std::string_view(path).substr(root.native().size());
    inner.remove_prefix(inner.starts_with('/') ? 1 : 0);
    search.offer(inner, [&] { return read_plain_file(path); });
  }
}

// Source packs about ten to one, and few of an archive's files are read.
constexpr ExpansionLimit expansion = {"its source files unpack", 100};

SuppliedSource read_entry(archive* reader, std::string name) {
  SuppliedSource source = {std::move(name)};
  std::string block(64 << 10, '\0');

  while (source.content.size() <= largest_source_size) {
    const la_ssize_t size = LIBARCHIVE(read_data)(reader, block.data(), block.size());
    if (size <= 0) {
      source.problem = size < 0 ? "damaged" : "";
      break;
    }
    source.content.append(block, 0, size);
  }
  return source;
}

void search_archive(const std::string& root, RootSearch& search) {
  const MappedFile file(File::open(root));
  const std::unique_ptr<archive, int (*)(archive*)> reader(LIBARCHIVE(read_new)(),
                                                           LIBARCHIVE(read_free));
  LIBARCHIVE(read_support_format_zip_seekable)(reader.get());
  if (LIBARCHIVE(read_open_memory)(reader.get(), file.bytes().data(), file.bytes().size()) !=
      ARCHIVE_OK) {
    throw Error("--source-path {}: neither a folder nor a whole jar or zip file", root);
  }

  const auto read_next_header = LIBARCHIVE(read_next_header);
  const auto path_of = LIBARCHIVE(entry_pathname);
  archive_entry* entry = nullptr;
  uint64_t unpacked_size = 0;

  for (int result = 0; (result = read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (result < ARCHIVE_WARN) {
      throw Error("--source-path {}: the archive is damaged", root);
    }
    if (const char* inner = path_of(entry)) {
      search.offer(inner, [&] {
        SuppliedSource source = read_entry(reader.get(), root + "!/" + inner);
        unpacked_size += source.content.size();
        expansion.check("--source-path " + root, file.bytes().size(), unpacked_size);
        return source;
      });
    }
  }
  file.verify();
}

}  // namespace

std::map<std::string, SuppliedSource> search_source_path(std::span<const std::string> roots,
                                                         std::span<const std::string> paths) {
  std::map<std::string, SuppliedSource> sources;
  std::vector<std::string> missing(paths.begin(), paths.end());

  for (const std::string& root : roots) {
    std::erase_if(missing, [&](const std::string& path) { return sources.contains(path); });
    if (missing.empty()) {
      break;
    }

    RootSearch search(missing);
    if (const auto status = file_status(root); status && status->is_directory) {
      search_folder(root, search);
    } else {
      search_archive(root, search);
    }
    search.move_to(sources);
  }
  return sources;
}

std::optional<std::string> find_jdk_sources(const Modules& modules) {
  std::vector<const Module*> jvms;
  for (const auto& module : modules) {
    if (module->code().name() == "libjvm.so") {
      jvms.push_back(module.get());
    }
  }

  // With several JDKs in one profile, a method has no one source.
  if (jvms.size() != 1 || jvms.front()->binary() == nullptr) {
    return std::nullopt;
  }

  // libjvm is in lib/server, or up to JDK 8 in jre/lib/ARCH/server.
  const fs::path folder = fs::path(jvms.front()->binary()->path()).parent_path();
  for (const char* place : {"../src.zip", "../../../../src.zip"}) {
    std::string path = (folder / place).lexically_normal();
    const bool fits = place == std::string_view("../src.zip") ||
                      folder.native().find("/jre/lib/") != std::string::npos;
    if (fits && File::open_regular(path)) {
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace hotlens

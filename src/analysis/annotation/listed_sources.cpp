#include "analysis/annotation/listed_sources.h"

#include "analysis/annotation/listing_steps.h"
#include "sources/source_path.h"

namespace hotlens {

const SourceFile& ListedSources::operator[](SourceFileId file) {
  const auto [found, is_new] = files_.try_emplace(file);

  if (is_new) {
    const ListedFile& listed = listing_.files[file];
    found->second = find_source_file(
        listed.path, [&] { return checksum_of(listed); }, *modules_[listed.code], options_,
        listed.path.starts_with('/') ? nullptr : find_in_roots(listed.path));
  }
  return found->second;
}

// Each root is read once, for all files of the listing.
const SuppliedSource* ListedSources::find_in_roots(const std::string& path) {
  if (!in_roots_) {
    std::vector<std::string> roots = options_.roots;
    std::vector<std::string> paths;
    bool has_java = false;

    for (const ListedFile& file : std::span(listing_.files).subspan(1)) {
      paths.push_back(file.path);
      has_java |= modules_[file.code]->code().kind == CodeKind::java;
    }
    if (const auto jdk = has_java ? find_jdk_sources(modules_) : std::nullopt) {
      roots.push_back(*jdk);
    }
    in_roots_ = search_source_path(roots, paths);
  }

  const auto found = in_roots_->find(path);
  return found != in_roots_->end() ? &found->second : nullptr;
}

std::optional<Md5> ListedSources::checksum_of(const ListedFile& file) {
  const auto [checksums, is_new] = checksums_.try_emplace(file.code);
  if (is_new && images_[file.code].image) {
    checksums->second = images_[file.code].image->checksums_at(
        addresses_of(listing_, sites_in(listing_, file.code)));
  }

  const auto found = checksums->second.find(file.path);
  return found != checksums->second.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace hotlens

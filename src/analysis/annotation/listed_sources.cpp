#include "analysis/annotation/listed_sources.h"

#include "analysis/annotation/listing_steps.h"

namespace hotlens {

const SourceFile& ListedSources::operator[](SourceFileId file) {
  const auto [found, is_new] = files_.try_emplace(file);

  if (is_new) {
    const ListedFile& listed = listing_.files[file];
    found->second = find_source_file(
        listed.path, [&] { return checksum_of(listed); }, *modules_[listed.code], options_);
  }
  return found->second;
}

std::optional<Md5> ListedSources::checksum_of(const ListedFile& file) {
  const auto [checksums, is_new] = checksums_.try_emplace(file.code);
  if (is_new) {
    checksums->second = images_[file.code].image->checksums_at(
        addresses_of(listing_, sites_in(listing_, file.code)));
  }

  const auto found = checksums->second.find(file.path);
  return found != checksums->second.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace hotlens

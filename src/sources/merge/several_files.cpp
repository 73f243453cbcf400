#include "sources/merge/several_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "sources/any_format.h"
#include "sources/jfr/chunk_finder.h"
#include "sources/jfr/reader.h"
#include "sources/merge/profile_merger.h"
#include "sources/merge/repeats.h"
#include "support/text.h"

namespace hotlens {
namespace {

constexpr size_t most_listed_files = 5;

// Counts all, and keeps the first few.
class ShortList {
 public:
  void add(std::string text) {
    if (++count_ <= most_listed_files) {
      texts_.push_back(std::move(text));
    }
  }

  void warn(std::string_view cause, std::vector<std::string>& warnings) const {
    if (count_ != 0) {
      warnings.push_back(fmt::format("skipped {} that {}: {}{}", count_of(count_, "file"), cause,
                                     fmt::join(texts_, "; "),
                                     count_ > texts_.size() ? "; ..." : ""));
    }
  }

 private:
  std::vector<std::string> texts_;
  size_t count_ = 0;
};

uint64_t start_of(const jfr::NamedBytes& file) {
  const std::vector<jfr::ChunkPlace> chunks = jfr::find_chunks(file.bytes).chunks;
  return chunks.empty() ? 0 : chunks.front().clock.start_ns;
}

class SeveralFiles {
 public:
  SeveralFiles(std::span<const ListedFile> files, LoadContext context, LoadedProfile& merged)
      : context_(std::move(context)), merged_(merged), merger_(merged), repeats_(files) {
    // Most modules of a file give way to those of an earlier one.
    context_.loads_modules_early = false;
  }

  void add(const ListedFile& file) {
    std::optional<LoadedProfile> part;
    try {
      part = read(file);
    } catch (const Error& error) {
      if (!file.is_from_folder) {
        throw;
      }
      unreadable_.add(error.what());
    }

    if (!part) {
      return;
    }

    if (repeats_.is_export(file, part->profile)) {
      exports_.add(file.path);
      return;
    }

    merged_.files.push_back(file.path);
    if (repeats_.is_copy(part->profile)) {
      copies_.add(file.path);
    } else {
      merger_.add(std::move(*part), file.path);
    }
  }

  void finish(const std::string& name) {
    if (merged_.files.empty()) {
      merged_ = read_jfr_files();
    } else {
      if (!jfr_files_.empty()) {
        merger_.add(read_jfr_files(), "");
      }
      merger_.finish();
    }
    merged_.files.insert(merged_.files.end(), jfr_names_.begin(), jfr_names_.end());

    Diagnostics& diagnostics = merged_.profile.diagnostics;
    std::vector<std::string> warnings = std::move(cut_files_.warnings);
    unreadable_.warn("could not be read", warnings);
    foreign_.warn("held no profile", warnings);
    copies_.warn("repeated the samples of another", warnings);
    exports_.warn("hotlens exported from the others", warnings);

    if (merged_.files.empty()) {
      throw Error("{}: no profile in it{}{}", name, warnings.empty() ? "" : "; ",
                  fmt::join(warnings, "; "));
    }
    diagnostics.warnings.insert(diagnostics.warnings.end(), warnings.begin(), warnings.end());
  }

 private:
  // Empty for a JFR file, which is kept for later, and for one that is skipped.
  std::optional<LoadedProfile> read(const ListedFile& file) {
    Input input(file.path);
    if (jfr::recognises(input)) {
      jfr::check_version(input);
      jfr_names_.push_back(file.path);
      jfr_files_.push_back(input.map());
      warn_if_cut(input, cut_files_);
      return std::nullopt;
    }

    std::optional<LoadedProfile> part = read_any_format(input, context_);
    if (!part && !file.is_from_folder) {
      throw not_a_profile(input);
    }
    if (!part || (file.is_from_folder && is_like_a_log(part->profile))) {
      foreign_.add(file.path);
      return std::nullopt;
    }
    return part;
  }

  // The files of one JVM are one recording, in which a list of live objects replaces those before.
  LoadedProfile read_jfr_files() {
    std::multimap<uint64_t, jfr::NamedBytes> by_start;
    for (size_t index = 0; index < jfr_files_.size(); ++index) {
      const jfr::NamedBytes file = {
          .name = jfr_names_[index], .bytes = jfr_files_[index].bytes(), .is_one_of_many = true};
      by_start.emplace(start_of(file), file);
    }

    std::vector<jfr::NamedBytes> contents;
    for (const auto& [start, file] : by_start) {
      contents.push_back(file);
    }

    LoadedProfile part;
    jfr::add_recordings(contents, context_, part);
    std::ranges::for_each(jfr_files_, &MappedFile::verify);
    jfr_files_.clear();
    return part;
  }

  LoadContext context_;
  LoadedProfile& merged_;
  ProfileMerger merger_;
  Repeats repeats_;

  std::vector<std::string> jfr_names_;
  std::vector<MappedFile> jfr_files_;
  Diagnostics cut_files_;
  ShortList unreadable_;
  ShortList foreign_;
  ShortList copies_;
  ShortList exports_;
};

}  // namespace

bool is_like_a_log(const Profile& profile) {
  const auto is_alone = [&](StackId stack) { return profile.stacks.parent(stack) == 0; };
  return profile.events.size() == 1 && profile.events.front().source == "folded" &&
         std::ranges::all_of(profile.samples.stack, is_alone);
}

LoadedProfile read_several_files(std::span<const ListedFile> files, const std::string& name,
                                 const LoadContext& context) {
  LoadedProfile merged;
  SeveralFiles reader(files, context, merged);

  for (const ListedFile& file : files) {
    reader.add(file);
  }
  reader.finish(name);
  return merged;
}

}  // namespace hotlens

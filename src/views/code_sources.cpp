#include "views/code_sources.h"

#include <algorithm>

#include "analysis/annotation/line_costs.h"
#include "analysis/annotation/listed_sources.h"
#include "support/terminal.h"
#include "views/source_policy.h"

namespace hotlens::views {
namespace {

constexpr uint32_t context_lines = 3;

// A shorter stretch without code is shown whole, so that a function reads as it was written.
constexpr uint32_t shortest_gap = 16;

constexpr size_t longest_line = 500;

struct ShownFile {
  const SourceText* text = nullptr;
  std::string note;
};

ShownFile choose_text(const SourceFile& source, const Module& module, const Setup& setup) {
  if (source.state == SourceState::missing) {
    const bool has_cause =
        !source.attempts.empty() && source.attempts.back().outcome != "not found";
    return {nullptr, has_cause
                         ? source.attempts.back().outcome
                         : "Not found. --source-map OLD=NEW or --source-path says where it is."};
  }
  if (const auto objection = objection_to_showing(source, module, setup)) {
    return {nullptr, *objection};
  }
  if (source.state == SourceState::differs) {
    return {nullptr, "Not shown: it differs from the file that was compiled."};
  }
  return {&source.text,
          source.state == SourceState::newer
              ? "It has changed since the build, so its lines may not be those that ran."
              : ""};
}

// Tabs stay, for the page to expand.
std::string printable_line(std::string_view line) {
  std::string text;

  for (line = line.substr(0, longest_line); !line.empty();) {
    const size_t tab = line.find('\t');
    text += printable(line.substr(0, tab)) + (tab != std::string_view::npos ? "\t" : "");
    line.remove_prefix(std::min(tab, line.size() - 1) + 1);
  }
  return text;
}

Json describe_lines(const FileCost& file, const SourceText* text) {
  Json lines = Json::array();
  uint32_t next = 1;

  const auto add_context = [&](uint32_t first, uint32_t end) {
    for (next = std::max(next, first); text != nullptr && next < end && next <= text->line_count();
         ++next) {
      lines.push_back({{"line", next}, {"text", printable_line(text->line(next))}});
    }
  };

  for (const LineCost& cost : file.lines) {
    const bool is_near = next != 1 && cost.line < next + shortest_gap;
    add_context(is_near ? next : cost.line - std::min(cost.line, context_lines), cost.line);
    if (!lines.empty() && lines.back()["line"] == cost.line) {
      lines.erase(lines.size() - 1);
    }

    Json& line = lines.emplace_back(Json{{"line", cost.line},
                                         {"self", describe_cost(cost.self.front())},
                                         {"total", describe_cost(cost.total.front())}});
    if (text != nullptr && cost.line != 0) {
      line["text"] = printable_line(text->line(cost.line));
    }

    next = cost.line + 1;
    const LineCost* following = &cost != &file.lines.back() ? &cost + 1 : nullptr;
    if (cost.line != 0) {
      add_context(next, std::min(next + context_lines, following ? following->line : UINT32_MAX));
    }
  }
  return lines;
}

}  // namespace

Json describe_sources(const Annotation& annotation, const LoadedProfile& loaded, CodeImages& images,
                      const Setup& setup) {
  ListedSources sources(annotation.listing, loaded.modules, images, setup.sources);
  Json files = Json::array();

  for (const FileCost& file : cost_by_line(annotation)) {
    if (file.file == unknown_file) {
      continue;
    }

    const ListedFile& listed = annotation.listing.files[file.file];
    const ShownFile shown =
        setup.shows_source ? choose_text(sources[file.file], *loaded.modules[listed.code], setup)
                           : ShownFile();
    files.push_back({{"id", file.file},
                     {"path", printable(listed.path)},
                     {"note", printable(shown.note)},
                     {"lines", describe_lines(file, shown.text)}});
  }
  return files;
}

}  // namespace hotlens::views

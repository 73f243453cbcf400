// The hot regions for people: each with its instructions, then the three tables.
#include <algorithm>

#include "analysis/cost_table.h"
#include "cli/listing/listing_options.h"
#include "cli/regions_formats.h"
#include "cli/report_formats.h"
#include "cli/text_table.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using Cell = TextTable::Cell;

// A table whose rows start with a share and a count for each event.
class ShareTable {
 public:
  ShareTable(const RegionsReport& report, const std::vector<std::string>& titles)
      : report_(report), measures_(report.selection.measures()), text_columns_(titles.size()) {
    for (const Measure& measure : measures_) {
      table_.add_column(
          {"Self", TextTable::Kind::number, measures_.size() > 1 ? measure.name : ""});
      table_.add_column({"Samples"});
    }
    for (const std::string& title : titles) {
      table_.add_column(
          {title, title == "Range" ? TextTable::Kind::verbatim : TextTable::Kind::text});
    }
  }

  void add_row(CostRow costs, std::vector<Cell> labels, std::optional<Style> style = {}) {
    std::vector<Cell> cells;

    for (size_t column = 0; column < costs.size(); ++column) {
      const double share = costs[column].share_of(measures_[column].total);
      const bool is_empty = costs[column].samples == 0;
      cells.push_back({is_empty ? "" : format_share(share), style.value_or(style_of_share(share))});
      cells.push_back({is_empty ? "" : format_count(costs[column].samples), Style::faint});
    }

    labels.resize(text_columns_);
    cells.insert(cells.end(), labels.begin(), labels.end());
    table_.add_row(std::move(cells));
  }

  // The first entries, then one row for the rest.
  template <typename Entry, typename LabelsOf>
  void add_rows(const std::vector<Entry>& entries, LabelsOf labels_of, std::string indent = "") {
    std::vector<Cost> rest(measures_.size());

    for (size_t index = 0; index < entries.size(); ++index) {
      if (index < report_.row_limit) {
        add_row(entries[index].self, labels_of(entries[index]),
                indent.empty() ? std::nullopt : std::optional(Style::faint));
      } else {
        add_to(rest, entries[index].self);
      }
    }

    if (entries.size() > report_.row_limit) {
      const std::string text =
          fmt::format("and {} more", format_count(entries.size() - report_.row_limit));
      add_row(rest, {{text, Style::faint, std::move(indent)}}, Style::faint);
    }
  }

  void print(std::string_view heading, Page& page) const {
    page.skip_line();
    page.print(page.line().add(heading, Style::loop));
    table_.print(page.output());
  }

 private:
  const RegionsReport& report_;
  const std::vector<Measure>& measures_;
  size_t text_columns_;
  TextTable table_;
};

struct KindRow : Share<std::string> {
  std::vector<Share<std::string>> modules;  // Those that are worth listing.
};

// The JVM is a kind of its own.
std::vector<KindRow> kind_rows(const std::vector<CategoryShare>& categories) {
  std::vector<KindRow> rows;

  for (const CategoryShare& category : categories) {
    KindRow row = {
        {std::string(name_of(category.subject)), std::vector<Cost>(category.self.size())}};
    for (const Share<std::string>& module : category.modules) {
      if (module.subject == jvm_module_name) {
        rows.push_back({{"libjvm", module.self}});
        row.subject = "other native";
        continue;
      }

      add_to(row.self, module.self);
      if (category.subject == CodeCategory::native ||
          (category.modules.size() > 1 && !module.subject.starts_with('['))) {
        row.modules.push_back(module);
      }
    }
    if (has_samples(row.self)) {
      rows.push_back(std::move(row));
    }
  }

  std::ranges::stable_sort(rows, costs_more, &KindRow::self);
  return rows;
}

void print_kinds(const RegionsReport& report, Page& page) {
  const auto labels_of = [](const Share<std::string>& share) {
    return std::vector<Cell>{{share.subject, Style::faint, "  "}};
  };

  ShareTable table(report, {"Kind"});
  for (const KindRow& row : kind_rows(report.found.categories)) {
    table.add_row(row.self, {{row.subject}});
    table.add_rows(row.modules, labels_of, "  ");
  }
  table.print("Kinds of code", page);
}

void print_tables(const RegionsReport& report, Page& page) {
  ShareTable regions(report, {"Function", "Range", "Kind", "Module"});
  regions.add_rows(report.found.regions, [&](const Region& region) {
    return std::vector<Cell>{{report.name_of(region)},
                             {region.range ? format_range(*region.range) : "", Style::faint},
                             {std::string(name_of(region.category)), Style::faint},
                             {report.module_of(region.code), Style::faint}};
  });
  regions.print("Hottest regions", page);

  ShareTable functions(report, {"Function", "Module"});
  functions.add_rows(report.found.functions, [&](const Share<FunctionId>& share) {
    const Function& function = report.selection.resolution().functions[share.subject];
    return std::vector<Cell>{{function.name}, {report.module_of(function.code), Style::faint}};
  });
  functions.print("Hottest functions, with the code inlined into them", page);
  print_kinds(report, page);
}

Excerpt excerpt_of(const Region& region) {
  return {region.with_margins, region.with_margins.first, [](Site) { return true; },
          [&](Site site) { return region.sites.contains(site); }};
}

void print_region_title(const RegionsReport& report, const Region& region, size_t number,
                        Page& page) {
  const double share = region.self.front().share_of(report.selection.measures().front().total);
  StyledLine line = page.line();
  line.add(fmt::format("Region {}: {}", number, format_share(share)), Style::loop).add(" in ");

  const std::string name = printable(report.name_of(region));
  page.skip_line();
  page.print(line.add(shorten_to_width(name, page.room_after(line.width())), Style::heading));

  std::string details =
      fmt::format("{}, {}", name_of(region.category), report.module_of(region.code));
  if (region.range) {
    details += fmt::format(" {} ({})", format_range(*region.range),
                           count_of(region.range->size(), "byte"));
  }
  page.print(page.line().add(details, Style::faint));

  if (region.blob != nullptr) {
    print_blob_header(*region.blob, "", page);
  }
}

bool is_printed(const RegionsReport& report, const Region& region) {
  return region.sites.size() != 0 && region.with_margins.size() <= report.most_instructions;
}

void explain_unprinted(const RegionsReport& report, const Region& region, Page& page) {
  const FoundImage& found = report.image_of(region);

  if (region.sites.size() != 0) {
    page.print_note("Not shown:",
                    fmt::format("it has {}. Raise --max-lines, or use `hotlens annotate`.",
                                count_of(region.with_margins.size(), "instruction")));
  } else if (found.image) {
    page.print_note("No instructions:", "its bytes cannot be read");
  } else {
    page.print_note("No instructions:", found.missing.cause);
    print_attempts(found.missing, page);
  }
}

}  // namespace

void print_regions_text(const RegionsReport& report, Page& page) {
  const std::vector<Measure>& measures = report.selection.measures();
  const std::vector<Region>& regions = report.found.regions;
  const Listing& listing = report.found.listing;
  const std::vector<Cost> whole = totals_of(measures);

  ListingPrinter printer(
      listing, report.sources, measures, {whole, whole}, [](Site) { return true; }, report.look);
  for (const Region& region : regions) {
    if (is_printed(report, region)) {
      printer.prepare(excerpt_of(region));
    }
  }

  print_profile_heading(report.selection, page.output());
  if (!listing.instructions.empty()) {
    print_listing_notes(listing, measures, page);
    print_source_notes(listing, report.sources, page);
  }
  if (regions.empty() || !regions.front().is_hot) {
    page.print_note("note:",
                    fmt::format("no region has {:g}% of the profile. A lower --min-percent "
                                "shows the code of the hottest.",
                                100 * report.least_share));
  }

  for (size_t index = 0; index < regions.size() && regions[index].is_hot; ++index) {
    print_region_title(report, regions[index], index + 1, page);
    if (is_printed(report, regions[index])) {
      printer.print(excerpt_of(regions[index]), page);
    } else {
      explain_unprinted(report, regions[index], page);
    }
  }
  print_tables(report, page);
}

}  // namespace hotlens::cli

// hotlens export --format parquet: adds recordings to a dataset.
#pragma once

#include "cli/reading.h"

namespace hotlens::cli {

struct DatasetOptions {
  std::string service;
  std::vector<std::string> labels;

  bool is_given() const { return !service.empty() || !labels.empty(); }
};

// They start a new group in the help.
void add_dataset_options(Command& command, DatasetOptions& options);

void export_parquet(const ReadingOptions& reading, const DatasetOptions& options,
                    const std::string& dataset);

// For `KEY=VALUE` after `option`. Throws a usage error.
std::pair<std::string, std::string> split_label(const std::string& label, std::string_view option);

}  // namespace hotlens::cli

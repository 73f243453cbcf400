// Opens the three shapes of a recording: a file, a pipe's stream, and a directory of files.
#pragma once

#include <deque>

#include "sources/input.h"
#include "sources/perf_data/data_file.h"
#include "sources/perf_data/header.h"
#include "sources/perf_data/record_stream.h"

namespace hotlens::perf_data {

class Container {
 public:
  // Reads the header sections into `header`. A pipe has none: they come as records.
  Container(const Input& input, Header& header, BlockStore& blocks);

  // One, or for a directory one more for each of perf's threads.
  std::deque<RecordStream>& streams() { return streams_; }

  // Of all files together. Zero for a pipe.
  uint64_t size() const;

  // Of the file with the header. Empty for a pipe.
  const std::optional<FileStatus>& status() const { return status_; }

  // After the last record: throws if a file shrank meanwhile, and says what was cut short.
  void verify() const;
  std::vector<std::string> warnings() const;

 private:
  void open_main_file(const Input& input);
  void open_sections(const std::string& name, const DataFile& file);
  void read_events(const std::string& name, const DataFile& file, const perf::FileHeader& header);
  void read_features(const std::string& name, const DataFile& file, const perf::FileHeader& header);
  void open_thread_files(const std::string& directory);
  void add_stream(const std::string& name, const DataFile& file, perf::FileSection data,
                  RecordStream::Ending ending);

  Header& header_;
  BlockStore& blocks_;
  std::deque<DataFile> files_;
  std::deque<RecordStream> streams_;
  std::optional<FileStatus> status_;
  std::vector<std::string> warnings_;
  bool is_part_of_directory_ = false;
};

}  // namespace hotlens::perf_data

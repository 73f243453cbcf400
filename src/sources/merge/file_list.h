// Finds the files behind the paths that the user gave.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace hotlens {

// Each is mapped, and the kernel allows a process 65,530 mappings.
constexpr size_t most_files = 50'000;

struct ListedFile {
  std::string path;
  bool is_from_folder = false;  // The user did not name it, so it may be anything.
};

// Not the directory that `perf record --threads` writes, which is one recording.
bool is_folder_of_files(const std::string& path);

// A folder stands for the files in and below it, in the order of their names, except hidden ones
// and the side folders of recordings. No file comes twice.
std::vector<ListedFile> list_files(std::span<const std::string> paths);

}  // namespace hotlens

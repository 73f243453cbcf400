#include "fleet/duckdb.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/temporary_folder.h"
#include "support/text.h"

namespace hotlens::fleet {
namespace {

constexpr std::pair<int, int> oldest_version = {1, 4};

Error missing(std::string_view cause) {
  return Error(
      "Parquet needs the program duckdb, {}.{} or later, but {}. Install it from duckdb.org or "
      "with `micromamba install -c conda-forge duckdb-cli`, and put it on the PATH or in "
      "$HOTLENS_DUCKDB.",
      oldest_version.first, oldest_version.second, cause);
}

// From `v1.4.3 (Andium) d1dc88f950`.
std::pair<int, int> parse_version(std::string_view text) {
  take_until(text, 'v');
  const int major = parse_integer<int>(take_until(text, '.')).value_or(0);
  return {major, parse_integer<int>(take_until(text, '.')).value_or(0)};
}

class Descriptors {
 public:
  Descriptors() { posix_spawn_file_actions_init(&actions_); }
  Descriptors(const Descriptors&) = delete;
  ~Descriptors() { posix_spawn_file_actions_destroy(&actions_); }

  // With its own number, a descriptor is kept open across the exec.
  void pass(const File& file, int number) {
    posix_spawn_file_actions_adddup2(&actions_, file.descriptor(), number);
  }
  const posix_spawn_file_actions_t* actions() const { return &actions_; }

 private:
  posix_spawn_file_actions_t actions_{};
};

// What follows the first paragraph quotes the SQL.
std::string summarise(std::string_view message) {
  std::string summary(trim(message.substr(0, message.find("\n\n"))));
  std::ranges::replace(summary, '\n', ' ');
  return summary;
}

}  // namespace

DuckDb::DuckDb(unsigned threads) : threads_(threads) {
  const char* chosen = std::getenv("HOTLENS_DUCKDB");
  program_ = chosen != nullptr && *chosen != '\0' ? chosen : "duckdb";

  const std::string version = execute({"--version"}, "", {});
  if (parse_version(version) < oldest_version) {
    throw missing(fmt::format("{} is {}", program_, trim(version).substr(0, 40)));
  }
}

std::string DuckDb::run(std::string_view script, const std::vector<const File*>& files) const {
  // Otherwise it would download extensions, and spill into the working directory.
  const TemporaryFolder spill(temporary_directory() + "/hotlens-");
  std::string settings = fmt::format(
      "SET autoinstall_known_extensions = false; SET enable_progress_bar = false; "
      "SET temp_directory = {};",
      literal(spill.path()));
  if (threads_ != 0) {
    settings += fmt::format("SET threads = {};", threads_);
  }

  return execute({"-init", "/dev/null", "-batch", "-bail", "-list", "-noheader"},
                 fmt::format("{}\n{}\n", settings, script), files);
}

std::string DuckDb::execute(std::vector<std::string> words, std::string_view input,
                            const std::vector<const File*>& files) const {
  const File streams[] = {File::temporary(), File::temporary(), File::temporary()};
  streams[STDIN_FILENO].write_all(as_bytes(input));
  streams[STDIN_FILENO].seek(0);

  Descriptors descriptors;
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    descriptors.pass(streams[number], number);
  }
  for (const File* file : files) {
    descriptors.pass(*file, file->descriptor());
  }

  words.insert(words.begin(), program_);
  std::vector<char*> arguments;
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);

  pid_t child = 0;
  if (const int error = posix_spawnp(&child, program_.c_str(), descriptors.actions(), nullptr,
                                     arguments.data(), environ)) {
    throw missing(fmt::format("{} cannot be run: {}", program_, describe_errno(error)));
  }

  const int status = wait_for_child(child);
  if (status != 0) {
    const std::string message = summarise(content_of(streams[STDERR_FILENO]));
    throw Error("DuckDB: {}", WIFSIGNALED(status)
                                  ? fmt::format("ended by signal {}", WTERMSIG(status))
                                  : message);
  }
  return content_of(streams[STDOUT_FILENO]);
}

std::string path_of(const File& file) {
  return fmt::format("/dev/fd/{}", file.descriptor());
}

// Only a quote has a meaning in DuckDB's strings. A line break would have one for its shell.
std::string literal(std::string_view text) {
  std::string quoted = "'";

  for (const char letter : valid_text(text)) {
    if (static_cast<unsigned char>(letter) < ' ') {
      quoted += fmt::format("' || chr({}) || '", static_cast<int>(letter));
    } else {
      quoted.append(letter == '\'' ? 2 : 1, letter);
    }
  }
  return quoted + "'";
}

std::string valid_text(std::string_view text) {
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string content_of(const File& file) {
  file.seek(0);
  return file.read_all();
}

}  // namespace hotlens::fleet

#include "symbols/debuginfod.h"

#include <elfutils/debuginfod.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#include "support/error.h"
#include "support/shared_library.h"
#include "support/text.h"

namespace hotlens::debuginfod {
namespace {

// Loaded on demand, because it pulls in curl, which would slow every start.
const SharedLibrary& library() {
  static const SharedLibrary loaded("libdebuginfod.so.1", "libdebuginfod.so.1 is too old");
  return loaded;
}

#define DEBUGINFOD(name) HOTLENS_FUNCTION_OF(library(), debuginfod_##name)

// `query` calls one of the debuginfod_find functions.
template <typename Query>
std::optional<std::string> find(const BuildId& build_id, Attempts& attempts, Query query) {
  const char* servers = std::getenv("DEBUGINFOD_URLS");
  if (servers == nullptr || trim(servers).empty() || build_id.empty()) {
    return std::nullopt;
  }
  if (!library().is_installed()) {
    attempts.push_back({"debuginfod", "libdebuginfod.so.1 is not installed"});
    return std::nullopt;
  }

  // Clients that create the cache at the same moment can find it half made.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);

  const std::unique_ptr<debuginfod_client, decltype(&debuginfod_end)> client(DEBUGINFOD(begin)(),
                                                                             DEBUGINFOD(end));

  char* path = nullptr;
  const Bytes id = build_id.bytes();
  const int result = client ? query(client.get(), id.data(), id.size(), &path) : -ENOMEM;
  if (result < 0) {
    attempts.push_back({"debuginfod", result == -ENOENT ? "not found" : describe_errno(-result)});
    return std::nullopt;
  }

  const File opened(result, path);
  std::free(path);
  return opened.name();
}

}  // namespace

std::optional<std::string> find_executable(const BuildId& build_id, Attempts& attempts) {
  return find(build_id, attempts,
              [](auto... arguments) { return DEBUGINFOD(find_executable)(arguments...); });
}

std::optional<std::string> find_debug_file(const BuildId& build_id, Attempts& attempts) {
  return find(build_id, attempts,
              [](auto... arguments) { return DEBUGINFOD(find_debuginfo)(arguments...); });
}

std::optional<std::string> find_source(const BuildId& build_id, const std::string& path,
                                       Attempts& attempts) {
  return find(build_id, attempts, [&](auto* client, const uint8_t* id, int size, char** found) {
    return DEBUGINFOD(find_source)(client, id, size, path.c_str(), found);
  });
}

}  // namespace hotlens::debuginfod

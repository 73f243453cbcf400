// hotlens view: serves the viewer to a browser until it is interrupted.
#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <memory>

#include "cli/viewing.h"
#include "server/site.h"
#include "support/output.h"

namespace hotlens::cli {
namespace {

struct ViewOptions {
  ReadingOptions reading;
  ViewingOptions viewing;
  unsigned port = 0;
  bool opens_nothing = false;
};

bool has_desktop() {
  return std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
}

// In a session of its own, so that Ctrl-C does not end the user's browser. If this fails, the user
// still has the printed address.
void open_in_browser(std::string address) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
  }

  std::string program = "xdg-open";
  const std::array<char*, 3> arguments = {program.data(), address.data(), nullptr};
  pid_t child = 0;
  posix_spawnp(&child, program.c_str(), &actions, &attributes, arguments.data(), environ);

  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
}

// Each query allocates tables of megabytes. Handed back to the kernel, they would be faulted in
// again by the next.
void keep_freed_memory() {
  constexpr int largest_kept_block = 32 << 20;
  constexpr int most_kept_bytes = 256 << 20;

  mallopt(M_MMAP_THRESHOLD, largest_kept_block);
  mallopt(M_TRIM_THRESHOLD, most_kept_bytes);
}

[[noreturn]] void serve_until_interrupted() {
  // There is nothing to save, and a slow query must not delay the end.
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int) { _exit(0); });
  }
  while (true) {
    pause();
  }
}

int run_view(const ViewOptions& options) {
  server::HttpServer listener(options.port);
  const Viewing viewing(options.reading, options.viewing);
  keep_freed_memory();

  server::Site site(viewing.viewer());
  listener.start([&site](const server::Request& request) { return site.respond(request); });

  const std::string origin = fmt::format("http://127.0.0.1:{}", listener.port());
  Output output;
  output.print("{}{}\n", origin, site.page_path());
  output.commit();

  if (!options.opens_nothing && has_desktop()) {
    open_in_browser(origin + site.invitation_path());
  } else if (std::getenv("SSH_CONNECTION") != nullptr) {
    fmt::print(stderr, "From your own machine: ssh -L {0}:127.0.0.1:{0} HOST\n", listener.port());
  }
  fmt::print(stderr, "Ctrl-C stops the viewer.\n");

  viewing.viewer().warm_up();
  serve_until_interrupted();
}

}  // namespace

void add_view_command(CLI::App& program) {
  const auto options = std::make_shared<ViewOptions>();
  Command command(program, "view", "Explore a profile in a browser");

  add_file_argument(command, options->reading);
  command.number("--port", {0U, UINT16_MAX}, options->port,
                 "Listen on this port of 127.0.0.1 (default: any free one)");
  command.flag("--no-open", options->opens_nothing, "Only print the address");
  add_viewing_options(command, options->viewing);
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens view                               The latest recording
  hotlens view app.jfr --port 8080 --no-open   Through ssh -L 8080:127.0.0.1:8080
  hotlens view old.data vs new.data          What a change has done)");
  command.on_run([options] { return run_view(*options); });
}

}  // namespace hotlens::cli

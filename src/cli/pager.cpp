#include "cli/pager.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr int not_runnable_status = 126;
constexpr int not_found_status = 127;

std::string pager_command() {
  for (const char* variable : {"HOTLENS_PAGER", "PAGER"}) {
    if (const char* command = std::getenv(variable)) {
      return std::string(trim(command));
    }
  }
  return "command -v less >/dev/null || exit 127; less";
}

}  // namespace

PagedOutput::PagedOutput(bool may_page)
    : command_(may_page && is_capable_terminal(STDOUT_FILENO) ? pager_command() : "") {
  const int descriptor = command_.empty() ? -1 : memfd_create("hotlens", MFD_CLOEXEC);
  if (descriptor < 0) {
    command_.clear();
    output_.emplace();
    return;
  }

  text_ = File(descriptor, "the pager's input");
  output_.emplace(text_.duplicate());
  output_->set_destination(STDOUT_FILENO);
}

void PagedOutput::show() {
  output_->commit();
  if (command_.empty()) {
    return;
  }

  // The recording is read, so standard input is free. system() leaves Ctrl-C to the pager.
  text_.seek(0);
  dup2(text_.descriptor(), STDIN_FILENO);

  // Quit if it fits the screen, pass colours on, do not wrap, and leave the text on the screen.
  const std::string script = "export LESS=\"${LESS-FSX} -R\"; " + command_;

  // NOLINTNEXTLINE(bugprone-command-processor): a pager is a shell command by convention.
  const int status = std::system(script.c_str());

  if (status == -1 || (WIFEXITED(status) && (WEXITSTATUS(status) == not_runnable_status ||
                                             WEXITSTATUS(status) == not_found_status))) {
    text_.seek(0);
    Output direct;
    direct.write(text_.read_all());
    direct.commit();
  }
}

}  // namespace hotlens::cli

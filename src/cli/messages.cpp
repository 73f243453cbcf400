#include "cli/messages.h"

#include <unistd.h>

#include <cstdio>

#include "cli/style.h"
#include "support/terminal.h"

namespace hotlens::cli {
namespace {

void print(std::string_view label, Style style, std::string_view message) {
  const std::string line =
      Painter(STDERR_FILENO).paint(label, style) + " " + printable(message) + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace

void print_error(std::string_view message) {
  print("hotlens:", Style::hot, message);
}

void print_warning(std::string_view message) {
  print("warning:", Style::warm, message);
}

void print_note(std::string_view message) {
  print("hotlens:", Style::faint, message);
}

}  // namespace hotlens::cli

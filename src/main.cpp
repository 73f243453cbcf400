#include "cli/command_line.h"

int main(int count, char** arguments) {
  return hotlens::cli::run(count, arguments);
}

#include "record/jvm/acting_as.h"

#include <unistd.h>

#include <cstdlib>

#include "support/error.h"

namespace hotlens::jvm {

ActingAs::ActingAs(const TargetProcess& process) : own_{geteuid(), getegid()} {
  const User user = process.user();

  if (setegid(user.gid) != 0 || seteuid(user.uid) != 0) {
    restore();
    throw Error("process {} belongs to user {} and group {}. Run hotlens as them, or with sudo.",
                process.pid(), user.uid, user.gid);
  }
}

void ActingAs::restore() const {
  if (seteuid(own_.uid) != 0 || setegid(own_.gid) != 0) {
    std::abort();
  }
}

}  // namespace hotlens::jvm

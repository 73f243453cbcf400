#include "sources/pack/libarchive.h"

namespace hotlens::pack {

const SharedLibrary& libarchive() {
  static const SharedLibrary loaded(
      "libarchive.so.13",
      "packs and source jars need libarchive.so.13, 3.3.3 or later: sudo apt install libarchive13");
  return loaded;
}

}  // namespace hotlens::pack

// A JFR file, from its first byte to the queries and the listings of its captured code.
#include "core/jfr/wire_format.h"
#include "read_and_query.h"
#include "read_blobs.h"

namespace hotlens {
namespace {

void list_captured_code(const Selection& selection) {
  const Profile& profile = selection.profile();

  for (LocationId location = 0; location < profile.locations.size(); ++location) {
    if (const BlobPlace* place = place_of(profile, location)) {
      list_blob(*place->blob);
    }
  }
}

}  // namespace
}  // namespace hotlens

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hotlens;

  // Other formats have their own targets.
  if (as_text({data, size}).starts_with(jfr::chunk_magic)) {
    read_and_query({data, size}, list_captured_code);
  }
  return 0;
}

// Unpacks gzip, in which a recording of any format may come.
#pragma once

#include <string_view>

#include "support/file.h"

namespace hotlens {

constexpr std::string_view gzip_magic = "\x1f\x8b";

// `head` is what has been read of `packed` so far. Returns false if the data stops before its end,
// after writing all that it held. Throws if it is damaged, or is a decompression bomb.
bool gunzip(std::string_view head, const File& packed, const File& unpacked);

}  // namespace hotlens

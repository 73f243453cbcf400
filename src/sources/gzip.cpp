#include "sources/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <vector>

#include "sources/limits.h"

namespace hotlens {
namespace {

constexpr size_t buffer_size = 64 << 10;
constexpr int gzip_window = 16 + MAX_WBITS;

// Deflate reaches 1,030 to 1 on a run of one byte. Recordings stay far below half of that.
constexpr ExpansionLimit expansion = {"its gzip data unpacks", 500,
                                      ". To read it anyway, unpack it first."};
constexpr uint64_t largest_size = uint64_t{256} << 30;

void refuse_bomb(const std::string& name, uint64_t packed_size, uint64_t unpacked_size) {
  expansion.check(name, packed_size, unpacked_size);

  if (unpacked_size > largest_size) {
    throw Error("{}: its gzip data unpacks to more than {} GiB", name, largest_size >> 30);
  }
}

}  // namespace

// libdeflate is faster, but wants all of the input at once and gives nothing of a cut file.
bool gunzip(std::string_view head, const File& packed, const File& unpacked) {
  z_stream stream = {.next_in = as_bytes(head).data(), .avail_in = static_cast<uInt>(head.size())};
  if (inflateInit2(&stream, gzip_window) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);

  std::vector<uint8_t> input(buffer_size);
  std::vector<uint8_t> output(buffer_size);

  uint64_t packed_size = head.size();
  uint64_t unpacked_size = 0;

  for (bool is_between_members = false;;) {
    if (stream.avail_in == 0) {
      stream.next_in = input.data();
      stream.avail_in = packed.read_some(input);
      packed_size += stream.avail_in;
    }

    stream.next_out = output.data();
    stream.avail_out = output.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    unpacked_size += output.size() - stream.avail_out;
    refuse_bomb(packed.name(), packed_size - stream.avail_in, unpacked_size);
    unpacked.write_all({output.data(), stream.next_out});

    if (status == Z_BUF_ERROR) {
      return is_between_members;
    }
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Error("{}: damaged gzip data: {}", packed.name(),
                  stream.msg != nullptr ? stream.msg : zError(status));
    }

    is_between_members = status == Z_STREAM_END;
    if (is_between_members) {
      inflateReset(&stream);
    }
  }
}

}  // namespace hotlens

// The constants of JFR's file format, version 2.
#pragma once

#include <cstdint>
#include <string_view>

namespace hotlens::jfr {

constexpr std::string_view chunk_magic = {"FLR\0", 4};
constexpr uint16_t major_version = 2;

// The header is big-endian: the magic, two 16-bit versions, seven 64-bit fields (size, offset of
// the last checkpoint, offset of the metadata, start, duration, start in ticks, ticks a second) and
// 32 bits of flags.
constexpr uint64_t chunk_header_size = 68;
constexpr uint32_t flag_compressed_integers = 1;

// Two event types have fixed ids. The metadata gives all others.
constexpr uint64_t metadata_event = 0;
constexpr uint64_t checkpoint_event = 1;

enum class StringEncoding : uint8_t { null, empty, constant_pool, utf8, char_array, latin1 };

}  // namespace hotlens::jfr

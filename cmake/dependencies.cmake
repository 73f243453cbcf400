# Third-party libraries. scripts/install-packages names the Debian packages that hold them.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)

# Defines the target NAME for C libraries that come without CMake files.
function(hotlens_c_library name)
  cmake_parse_arguments(ARG "" "HEADER" "LIBRARIES;HINTS" ${ARGN})

  add_library(${name} INTERFACE IMPORTED)
  find_path(${name}_INCLUDE ${ARG_HEADER} HINTS ${ARG_HINTS} PATH_SUFFIXES include REQUIRED)
  target_include_directories(${name} INTERFACE ${${name}_INCLUDE})

  foreach(library IN LISTS ARG_LIBRARIES)
    find_library(${library}_LIBRARY ${library} HINTS ${ARG_HINTS} PATH_SUFFIXES lib REQUIRED)
    target_link_libraries(${name} INTERFACE ${${library}_LIBRARY})
  endforeach()
endfunction()

set(HOTLENS_ELFUTILS "" CACHE PATH "Prefix of an elfutils to use in place of the system's")

hotlens_c_library(libdw HEADER elfutils/libdw.h LIBRARIES dw elf HINTS ${HOTLENS_ELFUTILS})
hotlens_c_library(libdeflate HEADER libdeflate.h LIBRARIES deflate)
hotlens_c_library(libiberty HEADER libiberty/demangle.h LIBRARIES iberty)
hotlens_c_library(liblzma HEADER lzma.h LIBRARIES lzma)
hotlens_c_library(libmd HEADER md5.h LIBRARIES libmd.a)
hotlens_c_library(libxxhash HEADER xxhash.h LIBRARIES libxxhash.a)
hotlens_c_library(libzstd HEADER zstd.h LIBRARIES zstd)
hotlens_c_library(libzydis HEADER Zydis/Zydis.h LIBRARIES Zydis)
hotlens_c_library(protozero HEADER protozero/pbf_reader.hpp)
hotlens_c_library(zlib HEADER zlib.h LIBRARIES z)

# The library itself is loaded when AArch64 code is decoded.
hotlens_c_library(capstone_headers HEADER capstone/capstone.h)

# The library itself is loaded when a pack is read or written.
hotlens_c_library(libarchive_headers HEADER archive.h)

# The library itself is loaded by `view`.
hotlens_c_library(microhttpd_headers HEADER microhttpd.h)

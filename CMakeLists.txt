cmake_minimum_required(VERSION 3.25)
project(hotlens VERSION 0.1.0 LANGUAGES C CXX)

option(HOTLENS_TESTS "Build the tests and the benchmark tools" OFF)
option(HOTLENS_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(HOTLENS_AGENT_ONLY "Build only libhotlens.so, which needs few libraries" OFF)
option(HOTLENS_WERROR "Treat compiler warnings as errors" OFF)
set(HOTLENS_SANITIZE "" CACHE STRING "Value for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/old_glibc.cmake)

if(HOTLENS_AGENT_ONLY)
  include(cmake/agent_only.cmake)
  return()
endif()

include(cmake/dependencies.cmake)
include(cmake/layer.cmake)
include(cmake/sql.cmake)
include(cmake/page.cmake)

# A layer sees the headers of the layers that it names, and no others.
hotlens_layer(core core PRIVATE libiberty)
hotlens_layer(support src/support PUBLIC core fmt::fmt tsl::robin_map Threads::Threads)
hotlens_layer(model src/model PUBLIC support)
hotlens_layer(symbols src/symbols PUBLIC model
  PRIVATE libdw libdeflate libxxhash liblzma libmd libzstd libzydis ${CMAKE_DL_LIBS})
hotlens_layer(disasm src/disasm PUBLIC support PRIVATE libzydis capstone_headers ${CMAKE_DL_LIBS})
hotlens_layer(sources src/sources PUBLIC symbols
  PRIVATE libarchive_headers libxxhash libzstd protozero zlib)
hotlens_layer(record src/record PUBLIC sources PRIVATE libarchive_headers libzstd)
hotlens_layer(analysis src/analysis PUBLIC sources disasm)
hotlens_layer(exchange src/exchange PUBLIC analysis PRIVATE libdeflate protozero)
hotlens_layer(views src/views PUBLIC analysis PRIVATE libdeflate nlohmann_json::nlohmann_json)
hotlens_layer(server src/server PUBLIC views PRIVATE microhttpd_headers)
hotlens_layer(fleet src/fleet PUBLIC analysis PRIVATE libxxhash nlohmann_json::nlohmann_json)
hotlens_layer(cli src/cli PUBLIC fleet exchange record server
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(hotlens src/main.cpp)
target_link_libraries(hotlens PRIVATE cli)

# A sanitizer brings its own operator new.
if(NOT HOTLENS_SANITIZE)
  target_sources(hotlens PRIVATE src/huge_pages.cpp)
endif()

add_subdirectory(agent)
add_subdirectory(hsdis)

include(cmake/install.cmake)
include(cmake/packaging/debian.cmake)

if(HOTLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(HOTLENS_FUZZ)
  add_subdirectory(fuzz)
endif()

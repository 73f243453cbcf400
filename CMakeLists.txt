cmake_minimum_required(VERSION 3.25)
project(hotlens VERSION 0.1.0 LANGUAGES C CXX)

option(HOTLENS_TESTS "Build the tests and the benchmark tools" OFF)
option(HOTLENS_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(HOTLENS_WERROR "Treat compiler warnings as errors" OFF)
set(HOTLENS_SANITIZE "" CACHE STRING "Value for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layer.cmake)

# A layer sees the headers of the layers that it names, and no others.
hotlens_layer(core core PRIVATE libiberty)

if(HOTLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(HOTLENS_FUZZ)
  add_subdirectory(fuzz)
endif()

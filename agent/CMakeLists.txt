# libhotlens.so. It needs a JDK's headers, of any version, and runs in every JDK from 8 on.
find_program(HOTLENS_JAVAC javac HINTS $ENV{JAVA_HOME}/bin REQUIRED)
file(REAL_PATH ${HOTLENS_JAVAC} javac)
cmake_path(GET javac PARENT_PATH java_bin)
find_path(HOTLENS_JVMTI_INCLUDE jvmti.h HINTS ${java_bin}/../include NO_CMAKE_FIND_ROOT_PATH REQUIRED)

hotlens_layer(agent agent PUBLIC core tsl::robin_map Threads::Threads ${CMAKE_DL_LIBS} rt)
get_target_property(sources agent SOURCES)
list(FILTER sources EXCLUDE REGEX "entry_points|/allocator[.]cpp")
set_target_properties(agent PROPERTIES SOURCES "${sources}")
target_include_directories(agent SYSTEM PUBLIC
  ${HOTLENS_JVMTI_INCLUDE} ${HOTLENS_JVMTI_INCLUDE}/linux)
target_compile_options(agent PRIVATE -fno-exceptions -ffunction-sections)

# Symbols are bound at once, since a signal handler must not enter the dynamic linker. The library
# is never unloaded, since its signal handlers stay.
add_library(libhotlens SHARED entry_points.cpp)
if(NOT HOTLENS_SANITIZE)
  target_sources(libhotlens PRIVATE allocator.cpp)
endif()
set_target_properties(libhotlens PROPERTIES
  OUTPUT_NAME hotlens
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(libhotlens PRIVATE agent old_glibc)
target_link_options(libhotlens PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,-z,now,-z,nodelete")

add_subdirectory(java)

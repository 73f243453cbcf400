# The JDK's disassembler plug-in, under the name that HotSpot looks for.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(hsdis_name hsdis-aarch64)
else()
  set(hsdis_name hsdis-amd64)
endif()

# It has a folder of its own, which users put into LD_LIBRARY_PATH.
add_library(hsdis MODULE hsdis.cpp static_fmt.cpp)
set_target_properties(hsdis PROPERTIES
  PREFIX ""
  OUTPUT_NAME ${hsdis_name}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/hsdis
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(hsdis PRIVATE disasm old_glibc)

# A JDK may bring an older libstdc++ of its own.
target_link_options(hsdis PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--as-needed")

install(TARGETS hsdis DESTINATION lib/hotlens/hsdis)

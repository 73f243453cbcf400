# The JVM agent alone, as for another architecture or C library.
include(cmake/layer.cmake)

find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_library(iberty_LIBRARY iberty REQUIRED)

hotlens_layer(core core PRIVATE ${iberty_LIBRARY})
add_subdirectory(agent)

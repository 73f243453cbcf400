# The Debian package: `cpack --preset debian`.
set(CPACK_GENERATOR DEB)

# Debian asks for an address. This domain is reserved, so whoever hands the package out sets theirs.
set(HOTLENS_MAINTAINER "The hotlens project <hotlens@example.org>"
  CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_CONTACT ${HOTLENS_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for native and JVM programs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
hotlens records programs and reads perf.data, JFR and pprof files. It leads
from the flame graph down to the instruction, in a terminal or a browser, and
says how far the answer can be trusted.

The package includes the JVM agent, its Java API and a disassembler plug-in for
the JDK.]])

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)

# dpkg-shlibdeps finds the libraries that are linked. These are loaded on demand.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libcapstone4, libdebuginfod1, libmicrohttpd12")

# Without libc6-dbg, the time in memcpy and inside malloc has no name.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libc6-dbg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jre-headless, less, xdg-utils")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/follow_policy.cmake)
set(CPACK_HOTLENS_STRIP ${CMAKE_STRIP})
set(CPACK_HOTLENS_NODE_MODULES ${page_folder}/node_modules)
set(CPACK_VERBATIM_VARIABLES ON)

include(CPack)

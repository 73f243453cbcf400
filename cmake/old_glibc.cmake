# Lets the libraries that a JVM loads run on glibc 2.17, though they are built on a much newer one.
#
# glibc 2.34 moved the functions of libdl, libpthread and librt into libc, under a new version, and
# 2.29 gave some of libm's a new one. It still answers to the old versions, but a linker does not
# choose them. So the linker first gets stand-ins for those libraries, which hold only names and
# versions and are never loaded. Before 2.30, a symbol must be in the file that its version names.
include(CheckSymbolExists)

add_library(old_glibc INTERFACE)

set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(_dl_find_object dlfcn.h HOTLENS_HAS_GLIBC_2_35)
unset(CMAKE_REQUIRED_DEFINITIONS)

# A sanitizer must see the calls itself.
if(NOT HOTLENS_HAS_GLIBC_2_35 OR HOTLENS_SANITIZE)
  return()
endif()

# hotlens_stand_in(SONAME NAME[@VERSION]...), with the versions of x86-64, whose first was 2.2.5.
function(hotlens_stand_in soname)
  set(versions "")
  set(definitions "")

  foreach(symbol IN LISTS ARGN)
    string(REPLACE "@" ";" parts "${symbol}@2.2.5")
    list(POP_FRONT parts name version)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
      set(version 2.17)
    endif()

    list(APPEND versions ${version})
    string(APPEND names_${version} " ${name};")
    string(APPEND definitions "void ${name}(void) {}\n")
  endforeach()

  set(script "")
  list(REMOVE_DUPLICATES versions)
  foreach(version IN LISTS versions)
    string(APPEND script "GLIBC_${version} {${names_${version}} };\n")
  endforeach()

  set(stem ${PROJECT_BINARY_DIR}/old_glibc/${soname}.stand-in)
  file(CONFIGURE OUTPUT ${stem}.c CONTENT "${definitions}")
  file(CONFIGURE OUTPUT ${stem}.map CONTENT "${script}")

  add_custom_command(OUTPUT ${stem}
    COMMAND ${CMAKE_C_COMPILER} -shared -fPIC -nostdlib -fno-builtin ${stem}.c -o ${stem}
      -Wl,-soname=${soname},--version-script=${stem}.map
    DEPENDS ${stem}.c ${stem}.map
    COMMENT "Making a stand-in for ${soname}")
  add_custom_target(stand_in_${soname} DEPENDS ${stem})

  add_dependencies(old_glibc stand_in_${soname})
  target_link_options(old_glibc INTERFACE "LINKER:--push-state,--no-as-needed,${stem},--pop-state")
  set_property(TARGET old_glibc APPEND PROPERTY INTERFACE_LINK_DEPENDS ${stem})
endfunction()

hotlens_stand_in(libdl.so.2 dladdr dlclose dlerror dlinfo@2.3.3 dlopen dlsym)
hotlens_stand_in(libm.so.6 exp exp2 log log2 pow)
hotlens_stand_in(librt.so.1 timer_create@2.3.3 timer_delete@2.3.3 timer_settime@2.3.3)
hotlens_stand_in(libpthread.so.0
  __pthread_key_create pthread_create pthread_detach pthread_getspecific pthread_join
  pthread_key_create pthread_key_delete pthread_mutex_trylock pthread_once pthread_setname_np@2.12
  pthread_setspecific pthread_sigmask)

# What 2.17 does not have in any version.
target_sources(old_glibc INTERFACE ${CMAKE_CURRENT_LIST_DIR}/old_glibc.cpp)

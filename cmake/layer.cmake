# hotlens_layer(NAME FOLDER PUBLIC targets... PRIVATE targets...)
#
# Builds FOLDER as a library whose headers are included as "NAME/file.h". Each layer gets an include
# directory of its own that holds one link to its folder, so an import against the order of the
# layers does not compile.
function(hotlens_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} ${ARGN})

  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${include_root})
endfunction()

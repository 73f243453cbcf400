# What is installed, and the commands in the docs. A sanitized build is not one to install.
if(HOTLENS_SANITIZE)
  return()
endif()

foreach(name completions docs man_pages old_glibc package)
  add_test(NAME install/${name}
    COMMAND ${HOTLENS_PYTHON} -B -m pytest ${CMAKE_CURRENT_LIST_DIR}/test_${name}.py)
  set_tests_properties(install/${name} PROPERTIES ENVIRONMENT HOTLENS=$<TARGET_FILE:hotlens>)
endforeach()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# hotlens_test(NAME libraries...) builds the files in the folder NAME as one test program.
function(hotlens_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*_test.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)

  # Tests are quicker to run than to optimise.
  target_compile_options(${name}_test PRIVATE -O0)

  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

hotlens_test(core core)
hotlens_test(support support)
hotlens_test(model model)
hotlens_test(symbols symbols)
hotlens_test(sources sources)
hotlens_test(record record)
hotlens_test(disasm disasm)
hotlens_test(annotation analysis)
hotlens_test(diff analysis)

# For bench/compare-objdump.
add_executable(list_instructions ${PROJECT_SOURCE_DIR}/bench/list_instructions.cpp)
target_link_libraries(list_instructions PRIVATE analysis)

# Debian's interpreter, which has the packaged pytest.
find_program(HOTLENS_PYTHON python3 HINTS /usr/bin REQUIRED)

# Each file in commands/ runs the real program, on recordings that it makes itself.
file(GLOB command_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/commands/test_*.py)

# A JVM loads a sanitized agent only with the sanitizer's runtime preloaded.
if(HOTLENS_SANITIZE)
  list(FILTER command_tests EXCLUDE REGEX "/test_jvm_[a-z]+.py$")
endif()

foreach(file IN LISTS command_tests)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "commands/" name ${name})
  add_test(NAME ${name} COMMAND ${HOTLENS_PYTHON} -B -m pytest ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT HOTLENS=$<TARGET_FILE:hotlens>)
endforeach()

# The page, in Chromium. Its JVM recording needs an agent without sanitizers.
if(NOT HOTLENS_SANITIZE)
  add_test(NAME viewer COMMAND node --test-reporter=spec tests/viewer.test.js
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
  set_tests_properties(viewer PROPERTIES ENVIRONMENT HOTLENS=$<TARGET_FILE:hotlens>)

  # Debian 12's Node.js builds the page, but is too old for Playwright. Only CI must have 20.
  if(NOT DEFINED ENV{CI})
    set_tests_properties(viewer PROPERTIES SKIP_REGULAR_EXPRESSION "Playwright requires Node.js")
  endif()
endif()

add_test(NAME cases/native COMMAND ${HOTLENS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cases/native/run
  --hotlens $<TARGET_FILE:hotlens> --except split-dwarf-dwp)

include(agent/tests.cmake)
include(install/tests.cmake)
add_test(NAME cases/native/recorded COMMAND ${HOTLENS_PYTHON} -B
  ${CMAKE_CURRENT_SOURCE_DIR}/cases/native/run
  --hotlens $<TARGET_FILE:hotlens> --recorder hotlens --except split-dwarf-dwp)

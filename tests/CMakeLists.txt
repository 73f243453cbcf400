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

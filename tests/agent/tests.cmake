# The JVM agent's tests. Those with a real JVM run on each JDK in HOTLENS_JDKS.
set(HOTLENS_JDKS "" CACHE STRING "Homes of JDKs to test on, beside the default one")

find_library(HOTLENS_ZYDIS Zydis REQUIRED)
hotlens_test(agent agent ${HOTLENS_ZYDIS})

# A JVM cannot run under ThreadSanitizer.
if(HOTLENS_SANITIZE MATCHES thread)
  return()
endif()

set(pytest ${HOTLENS_PYTHON} -B -m pytest)
set(environment HOTLENS=$<TARGET_FILE:hotlens>)
set(folder ${CMAKE_CURRENT_LIST_DIR})

foreach(name api capture control events loop sampling stacks)
  add_test(NAME agent/${name} COMMAND ${pytest} ${folder}/test_${name}.py)
  set_tests_properties(agent/${name} PROPERTIES ENVIRONMENT ${environment})
endforeach()

if(HOTLENS_SANITIZE)
  return()
endif()

# The cases measure shares of elapsed time, so they want the machine to themselves.
set(cases ${HOTLENS_PYTHON} -B ${folder}/../cases/jvm/run --hotlens $<TARGET_FILE:hotlens>)
add_test(NAME cases/jvm COMMAND ${cases})
set_tests_properties(cases/jvm PROPERTIES RUN_SERIAL ON)

foreach(jdk IN LISTS HOTLENS_JDKS)
  file(STRINGS ${jdk}/include/classfile_constants.h version REGEX "define JVM_CLASSFILE_MAJOR")
  string(REGEX MATCH "[0-9]+" version "${version}")
  math(EXPR release "${version} - 44")

  add_test(NAME cases/jvm-${release} COMMAND ${cases} --java-home ${jdk})
  set_tests_properties(cases/jvm-${release} PROPERTIES RUN_SERIAL ON)

  add_test(NAME agent/api-${release} COMMAND ${pytest} ${folder}/test_api.py
    -k "virtual or scope or starts or travels")
  add_test(NAME agent/events-${release} COMMAND ${pytest} ${folder}/test_events.py
    -k "before_the_start or refuses")
  set_tests_properties(agent/api-${release} agent/events-${release}
    PROPERTIES ENVIRONMENT "${environment};JAVA_HOME=${jdk}")
endforeach()

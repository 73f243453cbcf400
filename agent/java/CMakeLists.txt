# hotlens.jar, for Java 8 and later. It holds a copy of the agent, for when it travels alone.
find_program(HOTLENS_JAR jar HINTS ${java_bin} REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/hotlens/*.java)

# JDK 8 has no --release, and needs none.
if(EXISTS ${java_bin}/../release AND NOT EXISTS ${java_bin}/../jre)
  set(release --release 8)
endif()

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
add_custom_command(OUTPUT ${classes}/hotlens/Profiler.class
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${classes}
  COMMAND ${HOTLENS_JAVAC} ${release} -g -Xlint:-options -d ${classes} ${sources}
  DEPENDS ${sources}
  COMMENT "Compiling the Java API")

set(jar ${PROJECT_BINARY_DIR}/hotlens.jar)
set(packed ${classes}/hotlens/${CMAKE_SYSTEM_PROCESSOR})
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${packed}
  COMMAND ${CMAKE_OBJCOPY} --strip-debug $<TARGET_FILE:libhotlens> ${packed}/libhotlens.so
  COMMAND ${HOTLENS_JAR} cf ${jar} -C ${classes} .
  DEPENDS ${classes}/hotlens/Profiler.class libhotlens
  COMMENT "Packing hotlens.jar")
add_custom_target(hotlens_jar ALL DEPENDS ${jar})

install(FILES ${jar} DESTINATION lib/hotlens)

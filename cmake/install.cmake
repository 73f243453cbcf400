# What `cmake --install` copies, beside what agent/java, hsdis and cmake/sql.cmake add.
include(GNUInstallDirs)

# The program looks for the agent beside itself, and then in ../lib/hotlens.
set_target_properties(hotlens PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS hotlens DESTINATION bin)
install(TARGETS libhotlens DESTINATION lib/hotlens)

# The man pages and the completions come from the definitions of the command line.
set(manual_folder ${PROJECT_BINARY_DIR}/manual)
set(templates ${PROJECT_SOURCE_DIR}/src/manual/templates)
file(GLOB template_files CONFIGURE_DEPENDS ${templates}/*)
file(GLOB manual_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/manual/*.cpp)

add_executable(hotlens_manual ${manual_sources})
target_link_libraries(hotlens_manual PRIVATE cli)

add_custom_command(OUTPUT ${manual_folder}/man1/hotlens.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${manual_folder}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual_folder}/man1
  COMMAND hotlens_manual write ${templates} ${manual_folder}
  DEPENDS hotlens_manual ${template_files}
  COMMENT "Writing the man pages and the completions")
add_custom_target(manual ALL DEPENDS ${manual_folder}/man1/hotlens.1)

set(data ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY ${manual_folder}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR})
install(FILES ${manual_folder}/hotlens.bash DESTINATION ${data}/bash-completion/completions
  RENAME hotlens)
install(FILES ${manual_folder}/hotlens.zsh DESTINATION ${data}/zsh/site-functions RENAME _hotlens)
install(FILES ${manual_folder}/hotlens.fish DESTINATION ${data}/fish/vendor_completions.d)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

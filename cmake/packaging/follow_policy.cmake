# CPack runs this on the installed tree, to bring it into the shape that Debian's policy asks for.
set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
set(doc ${usr}/share/doc/hotlens)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The agent keeps its symbol table: its own frames appear in profiles, and it names them from that.
file(GLOB plug_in ${usr}/lib/hotlens/hsdis/*.so)
run(${CPACK_HOTLENS_STRIP} --remove-section=.comment ${usr}/bin/hotlens ${plug_in})
run(${CPACK_HOTLENS_STRIP} --remove-section=.comment --strip-debug ${usr}/lib/hotlens/libhotlens.so)

file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)

file(MAKE_DIRECTORY ${usr}/share/java)
file(CREATE_LINK ../../lib/hotlens/hotlens.jar ${usr}/share/java/hotlens.jar SYMBOLIC)

# The notices of the libraries that are compiled in.
file(REMOVE ${doc}/LICENSE)
file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/copyright ${doc}/copyright)
file(MAKE_DIRECTORY ${doc}/notices)
file(COPY_FILE ${CPACK_HOTLENS_NODE_MODULES}/preact/LICENSE ${doc}/notices/preact)

foreach(package libcli11-dev libfmt-dev libiberty-dev libmd-dev libprotozero-dev libstdc++6
    libxxhash-dev nlohmann-json3-dev robin-map-dev)
  file(COPY_FILE /usr/share/doc/${package}/copyright ${doc}/notices/${package})
endforeach()

file(RENAME ${doc}/CHANGELOG.md ${doc}/NEWS)

# SOURCE_DATE_EPOCH fixes the date.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "hotlens (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * See NEWS.gz.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")

file(GLOB pages ${usr}/share/man/man1/*)
run(gzip -9 --no-name ${pages} ${doc}/NEWS ${doc}/changelog)

file(MAKE_DIRECTORY ${usr}/share/lintian/overrides)
file(COPY_FILE ${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${usr}/share/lintian/overrides/hotlens)

# Whatever the builder's umask is.
run(chmod -R u+w,go-w,a+rX ${usr})

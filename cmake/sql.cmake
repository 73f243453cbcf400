# Puts the text of sql/*.sql into the layer `fleet`, as entries {"NAME", "TEXT"} of an array.
file(GLOB sql_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sql/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sql_files})

set(sql_entries "")
foreach(sql_file IN LISTS sql_files)
  get_filename_component(sql_name ${sql_file} NAME_WE)
  file(READ ${sql_file} sql_text)
  string(APPEND sql_entries "{\"${sql_name}\", R\"sql(${sql_text})sql\"},\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/fleet/shipped_sql.inc
  CONTENT "@sql_entries@" @ONLY)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sql DESTINATION share/hotlens PATTERN __pycache__ EXCLUDE)

# Bundles web/ into one script and one style sheet, which src/views/page.cpp embeds.
find_program(NPM npm REQUIRED)

set(page_folder ${PROJECT_BINARY_DIR}/page)
set(web ${PROJECT_SOURCE_DIR}/web)
set(package_files ${web}/package.json ${web}/package-lock.json ${web}/.npmrc)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/* ${web}/styles/*)
file(MAKE_DIRECTORY ${page_folder})

# Only Preact and esbuild, and into the build folder.
add_custom_command(OUTPUT ${page_folder}/installed
  COMMAND ${CMAKE_COMMAND} -E copy ${package_files} ${page_folder}
  COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${package_files}
  WORKING_DIRECTORY ${page_folder}
  COMMENT "Installing Preact and esbuild")

add_custom_command(OUTPUT ${page_folder}/page.js ${page_folder}/page.css
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${page_folder}/node_modules
    ${page_folder}/node_modules/.bin/esbuild page=${web}/src/main.tsx page=${web}/styles/page.css
    --bundle --minify --target=es2022 --log-level=warning --outdir=${page_folder}
  DEPENDS ${page_folder}/installed ${page_sources} ${web}/tsconfig.json
  COMMENT "Bundling the viewer's page")

set_source_files_properties(${PROJECT_SOURCE_DIR}/src/views/page.cpp PROPERTIES
  OBJECT_DEPENDS "${page_folder}/page.js;${page_folder}/page.css"
  COMPILE_DEFINITIONS HOTLENS_PAGE_FOLDER="${page_folder}")

find_package(Qt6 REQUIRED COMPONENTS LinguistTools)

rundiff_library(translations)
target_link_libraries(rundiff_translations PRIVATE rundiff::base Qt6::Core)

set(translated rundiff_de.ts rundiff_zh_CN.ts)
qt_add_lrelease(TS_FILES rundiff_en.ts ${translated} QM_FILES_OUTPUT_VARIABLE compiled OPTIONS -silent)
# An uncompressed catalog is read in place.
qt_add_resources(rundiff_translations catalogs PREFIX /i18n BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled} OPTIONS -no-compress)
set_source_files_properties(rundiff_de.ts PROPERTIES QT_RESOURCE_ALIAS sources.ts)
qt_add_resources(rundiff_translations sources PREFIX /i18n FILES rundiff_de.ts)

# Without line numbers and sorted, the files change only where a text does.
get_target_property(program Qt6::lupdate LOCATION)
set(lupdate ${program} -silent -locations none -no-obsolete -sort-messages -extensions cpp,h,py
    -disable-heuristic similartext -tr-function-alias translate+=defineMessage,translate+=define_message
    -I .. . ../app ../core ../resources/probe ../widgets)
add_custom_target(update_translations
    COMMAND ${lupdate} -pluralonly -ts rundiff_en.ts
    COMMAND ${lupdate} -ts ${translated}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(update_translations PROPERTIES LUPDATE "${lupdate}")

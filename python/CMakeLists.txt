# The Python API, as a directory for any Python's PYTHONPATH.
set(api_directory lib/rundiff/python)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rundiff/*.py rundiff/py.typed)
foreach(file ${files})
    set(copy ${PROJECT_BINARY_DIR}/${api_directory}/${file})
    add_custom_command(OUTPUT ${copy} DEPENDS ${file} COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy})
    list(APPEND copies ${copy})
endforeach()
add_custom_target(python_api ALL DEPENDS ${copies})
add_dependencies(programs python_api)
install(FILES ${files} DESTINATION ${api_directory}/rundiff)

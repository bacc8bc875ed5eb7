find_package(Crc32c REQUIRED)

rundiff_test(jobqueue rundiff::jobs)
rundiff_test(threads rundiff::jobs rundiff::journal Crc32c::crc32c)

add_library(faultinjector MODULE faultinjector.cpp)
target_compile_options(faultinjector PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(faultinjector PRIVATE -fno-sanitize=all)
target_link_libraries(faultinjector PRIVATE ${CMAKE_DL_LIBS})
add_executable(edit-run editrun.cpp)
target_link_libraries(edit-run PRIVATE rundiff::store)
foreach(name concurrency faultinjection)
    rundiff_test(${name} rundiff::jobs)
    add_dependencies(test_jobs_${name} faultinjector edit-run)
    set_source_files_properties(${name}_test.cpp PROPERTIES COMPILE_DEFINITIONS
        "RUNDIFF_FAULT_INJECTOR=\"$<TARGET_FILE:faultinjector>\";RUNDIFF_EDIT_RUN=\"$<TARGET_FILE:edit-run>\"")
endforeach()

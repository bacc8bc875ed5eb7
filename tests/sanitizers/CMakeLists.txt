# What the presets `sanitize` and `sanitize-thread` add to the tests. RUNDIFF_SANITIZER is `address` or `thread`.

# Reports go to files, which the last test checks: a test that expects a program to fail would otherwise hide them.
set(reports ${PROJECT_BINARY_DIR}/reports)
add_test(NAME sanitizers/begin COMMAND sh -c "rm -rf \"$0\" && mkdir \"$0\"" ${reports})
add_test(NAME sanitizers/silent COMMAND sh -c "! grep -rh . \"$0\"" ${reports})
set_tests_properties(sanitizers/begin PROPERTIES FIXTURES_SETUP reports)
set_tests_properties(sanitizers/silent PROPERTIES FIXTURES_CLEANUP reports)

add_executable(injected-faults injectedfaults.cpp)
target_link_libraries(injected-faults PRIVATE Qt6::Core TBB::tbb)

# add_fault_test(FAULT REPORT)
function(add_fault_test fault report)
    add_test(NAME sanitizers/${fault} COMMAND injected-faults ${fault})
    set_tests_properties(sanitizers/${fault} PROPERTIES PASS_REGULAR_EXPRESSION ${report}
        ENVIRONMENT_MODIFICATION "${environment};${variable}=string_append::log_path=stderr")
endfunction()

if(RUNDIFF_SANITIZER STREQUAL "address")
    add_library(leakcheck MODULE leakcheck.cpp)
    target_compile_definitions(leakcheck PRIVATE RUNDIFF_BUILD="${PROJECT_BINARY_DIR}/")
    target_compile_options(leakcheck PRIVATE -fno-sanitize=all)
    target_link_options(leakcheck PRIVATE -fno-sanitize=all)
    add_dependencies(rundiff_testsupport leakcheck)
    set(libraries $ENV{RUNDIFF_PREFIX}/lib)
    set(variable ASAN_OPTIONS)
    # handle_segv=0: a recorded command that crashes must terminate with its own signal.
    set(environment
        "LD_PRELOAD=set:${CMAKE_CURRENT_BINARY_DIR}/libleakcheck.so:${libraries}/libasan.so:${libraries}/libstdc++.so.6"
        "ASAN_OPTIONS=set:log_path=${reports}/address:exitcode=66:verify_asan_link_order=0:handle_segv=0:allocator_may_return_null=1"
        "UBSAN_OPTIONS=set:print_stacktrace=1:exitcode=66"
        "LSAN_OPTIONS=set:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0")
    add_fault_test(overrun heap-buffer-overflow)
    add_fault_test(overflow "signed integer overflow")
    add_fault_test(leak "detected memory leaks")
    set(suites ".")
else()
    set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeExPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE)
    add_library(queuedcalls STATIC queuedcalls.cpp)
    target_compile_definitions(queuedcalls PRIVATE RUNDIFF_INVOKE="${invoke}")
    target_link_libraries(queuedcalls PRIVATE Qt6::Core)
    target_link_options(queuedcalls INTERFACE LINKER:--wrap=${invoke},-u,__wrap_${invoke})
    foreach(target injected-faults rundiff_jobs)
        target_link_libraries(${target} PUBLIC queuedcalls)
    endforeach()
    # The resolver of target_clones would run before the sanitizer is initialized.
    set_source_files_properties(${PROJECT_SOURCE_DIR}/core/compare/seeds/rotationtest.cpp TARGET_DIRECTORY rundiff_compare
        PROPERTIES COMPILE_OPTIONS "-Dtarget_clones(...)=used")
    set(variable TSAN_OPTIONS)
    set(environment "TSAN_OPTIONS=set:log_path=${reports}/thread:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.txt")
    add_fault_test(race-in-loop "data race")
    add_fault_test(race-after-queued-call "data race")
    # The multithreaded suites that need neither the probe nor LibTorch, which are not instrumented.
    set(suites "^(store/.*|plot/.*|compare/groups|import/(events|layouts)|ingest/.*|jobs/threads)$")
    foreach(directory app/cli app/gui app/worker core/train packaging widgets tests/widgets)
        set_property(DIRECTORY ${PROJECT_SOURCE_DIR}/${directory} PROPERTY EXCLUDE_FROM_ALL ON)
    endforeach()
endif()

get_property(directories DIRECTORY .. PROPERTY SUBDIRECTORIES)
list(REMOVE_ITEM directories ${CMAKE_CURRENT_SOURCE_DIR})
foreach(directory ${directories})
    get_property(tests DIRECTORY ${directory} PROPERTY TESTS)
    foreach(test ${tests})
        if(test MATCHES ${suites})
            set_tests_properties(${test} DIRECTORY ${directory}
                PROPERTIES ENVIRONMENT_MODIFICATION "${environment}" FIXTURES_REQUIRED reports)
        else()
            set_tests_properties(${test} DIRECTORY ${directory} PROPERTIES DISABLED ON)
            string(REPLACE / _ target test_${test})
            if(TARGET ${target})
                set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
            endif()
        endif()
    endforeach()
endforeach()

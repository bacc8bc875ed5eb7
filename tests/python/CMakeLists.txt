# pytest suites, which ./dev test installs an environment for. They import the API from the build directory.
foreach(suite api schemas)
    add_test(NAME python/${suite}
        COMMAND ${PROJECT_SOURCE_DIR}/.envs/python/bin/python -m pytest --quiet -p no:cacheprovider
                -o pythonpath=${PROJECT_BINARY_DIR}/lib/rundiff/python ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
    set_tests_properties(python/${suite} PROPERTIES TIMEOUT 1200 ENVIRONMENT
        "RUNDIFF_TEST_PYTHON=${Python3_EXECUTABLE};XDG_STATE_HOME=${PROJECT_BINARY_DIR}/state;PYTHONDONTWRITEBYTECODE=1;OMP_NUM_THREADS=1;LC_ALL=C.UTF-8;RUNDIFF_LANGUAGE=en")
endforeach()

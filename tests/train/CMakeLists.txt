add_library(rundiff_testworkers STATIC workers.cpp)
target_link_libraries(rundiff_testworkers PUBLIC rundiff_testsupport rundiff::trace rundiff::trainbase)
rundiff_reuse_headers(rundiff_testworkers rundiff_testsupport)
add_dependencies(rundiff_testworkers rundiff-worker)

rundiff_test(settings rundiff::run)
foreach(suite cluster data effects parity ranks recipes worker)
    rundiff_test(${suite} rundiff_testworkers)
endforeach()

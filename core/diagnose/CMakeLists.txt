rundiff_library(diagnose)
target_link_libraries(rundiff_diagnose PUBLIC rundiff::compare PRIVATE Qt6::Core)
target_include_directories(rundiff_diagnose SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})

include(${PROJECT_SOURCE_DIR}/packaging/cmake/libtorch.cmake)

# Sources without tensors are a separate library, because programs that link LibTorch are slow to start.
set(tensor_free_sources data/corpus.cpp data/digits.cpp data/idx.cpp distributed/rankconfig.cpp schedule.cpp)
add_library(rundiff_trainbase STATIC ${tensor_free_sources})
add_library(rundiff::trainbase ALIAS rundiff_trainbase)
rundiff_configure_target(rundiff_trainbase)
target_link_libraries(rundiff_trainbase PUBLIC rundiff::run)
find_package(ZLIB)
if(ZLIB_FOUND)
    target_link_libraries(rundiff_trainbase PRIVATE ZLIB::ZLIB)
    target_compile_definitions(rundiff_trainbase PRIVATE RUNDIFF_ZLIB)
endif()

list(JOIN tensor_free_sources "|" tensor_free_pattern)
rundiff_library(train "^(${tensor_free_pattern})$")
target_link_libraries(rundiff_train PUBLIC rundiff::trace PRIVATE rundiff::trainbase LibTorch::cpu)

if(TARGET LibTorch::cuda)
    target_link_libraries(rundiff_train PRIVATE LibTorch::cuda)
    set_source_files_properties(cuda.cpp PROPERTIES COMPILE_DEFINITIONS RUNDIFF_CUDA)
endif()

# ProcessGroupGloo.hpp includes headers that LibTorch does not ship; gloo.cpp declares the few names that it needs.
foreach(header algorithm common/error context rendezvous/store transport/device)
    file(CONFIGURE OUTPUT stubs/gloo/${header}.h CONTENT "")
endforeach()
target_include_directories(rundiff_train SYSTEM BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stubs)

# librundiff_cuda.so, which needs nothing but the driver where it runs.

# A build whose LibTorch has no CUDA skips the slow nvcc step by default.
if(TARGET LibTorch::cuda OR NOT RUNDIFF_WORKER)
    set(default_gpu_fingerprints ON)
endif()
option(RUNDIFF_GPU_FINGERPRINTS "Build the library that fingerprints tensors on GPUs, if there is an nvcc" ${default_gpu_fingerprints})
if(NOT RUNDIFF_GPU_FINGERPRINTS)
    return()
endif()

find_program(RUNDIFF_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
set(reason "found no nvcc; put it on PATH")
if(RUNDIFF_NVCC)
    # An nvcc that is older than 12, or than the C++ compiler, must not stop the rest of the build.
    file(CONFIGURE OUTPUT check.cu CONTENT "#include <span>\n")
    execute_process(COMMAND ${RUNDIFF_NVCC} -std=c++20 -ccbin ${CMAKE_CXX_COMPILER} -c check.cu
                    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed ERROR_VARIABLE reason)
endif()
if(NOT RUNDIFF_NVCC OR failed)
    if(RUNDIFF_REQUIRE_CUDA)
        message(FATAL_ERROR "Tensors on GPUs cannot be traced: ${reason}")
    endif()
    message(WARNING "Tensors on GPUs cannot be traced: ${reason}")
    return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
    # A card runs the machine code of its major version, and a later one compiles the PTX.
    execute_process(COMMAND ${RUNDIFF_NVCC} --list-gpu-code OUTPUT_VARIABLE architectures)
    string(REGEX MATCHALL "sm_(70|75|80|90|100|120)" architectures "${architectures}")
    list(REMOVE_DUPLICATES architectures)
    list(TRANSFORM architectures REPLACE "sm_(.*)" "\\1-real")
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} 80-virtual)
endif()
set(CMAKE_CUDA_COMPILER ${RUNDIFF_NVCC})
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

add_library(rundiff_cuda MODULE kernel.cu library.cu tiling.cpp)
target_include_directories(rundiff_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(rundiff_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0;--expt-relaxed-constexpr>")
# The user's process may hold other versions of these runtimes.
target_link_options(rundiff_cuda PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(rundiff_cuda PROPERTIES
    CUDA_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RUNDIFF_GPU_DIRECTORY})
add_dependencies(programs rundiff_cuda)
install(TARGETS rundiff_cuda LIBRARY DESTINATION ${RUNDIFF_GPU_DIRECTORY})

# Here, since it has to build where there is no Qt. tests/train/gpucheck.py runs it.
add_executable(check_fingerprint_gpu EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/fingerprint/fingerprint_gpu.cu)
target_link_libraries(check_fingerprint_gpu PRIVATE rundiff::fingerprint)
set_target_properties(check_fingerprint_gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(check_fingerprint_gpu rundiff_cuda)

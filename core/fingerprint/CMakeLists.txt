rundiff_library(fingerprint "^cuda/|^simd.cpp")
target_link_libraries(rundiff_fingerprint PUBLIC rundiff::run PRIVATE ${CMAKE_DL_LIBS})

set(RUNDIFF_GPU_DIRECTORY lib/rundiff/probe/rundiff_probe CACHE INTERNAL "Directory of librundiff_cuda.so below the prefix")
target_compile_definitions(rundiff_fingerprint PRIVATE RUNDIFF_GPU_DIRECTORY="${RUNDIFF_GPU_DIRECTORY}")
target_compile_options(rundiff_fingerprint PRIVATE -O3)

# rundiff_add_simd_kernels(NAME FLAGS...): the kernels for one instruction set, as addWithNAME().
function(rundiff_add_simd_kernels name)
    add_library(rundiff_simd_${name} OBJECT simd.cpp)
    target_include_directories(rundiff_simd_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(rundiff_simd_${name} PRIVATE RUNDIFF_ADD=addWith${name})
    target_compile_options(rundiff_simd_${name} PRIVATE -O3 -ffp-contract=fast -fno-trapping-math ${ARGN})
    target_sources(rundiff_fingerprint PRIVATE $<TARGET_OBJECTS:rundiff_simd_${name}>)
endfunction()

rundiff_add_simd_kernels(Baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    rundiff_add_simd_kernels(Avx2 -mavx2 -mfma)
    rundiff_add_simd_kernels(Avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
endif()

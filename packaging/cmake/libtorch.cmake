# Finds LibTorch, as the target LibTorch::cpu: on CMAKE_PREFIX_PATH, or else in the PyTorch that Python has.
# PyTorch's own TorchConfig.cmake is not used: for a wheel it insists on a CUDA toolkit, even for CPU training.

find_library(LIBTORCH_CPU torch_cpu)
if(NOT LIBTORCH_CPU)
    find_package(Python3 COMPONENTS Interpreter)
    execute_process(COMMAND ${Python3_EXECUTABLE} -c "import importlib.util as u; print(u.find_spec('torch').origin)"
                    OUTPUT_VARIABLE package OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    cmake_path(GET package PARENT_PATH package)
    find_library(LIBTORCH_CPU torch_cpu PATHS ${package}/lib NO_DEFAULT_PATH)
endif()
if(NOT LIBTORCH_CPU)
    message(FATAL_ERROR "Found no LibTorch. Activate an environment that has PyTorch, or name its python with "
                        "-DPython3_EXECUTABLE, or add LibTorch's folder to CMAKE_PREFIX_PATH.")
endif()

file(REAL_PATH ${LIBTORCH_CPU} libraries)
cmake_path(GET libraries PARENT_PATH libraries)
find_library(LIBTORCH_C10 c10 PATHS ${libraries} NO_DEFAULT_PATH REQUIRED)
find_path(LIBTORCH_INCLUDE ATen/ATen.h HINTS ${libraries}/../include REQUIRED)

add_library(LibTorch::cpu INTERFACE IMPORTED GLOBAL)
target_include_directories(LibTorch::cpu INTERFACE ${LIBTORCH_INCLUDE} ${LIBTORCH_INCLUDE}/torch/csrc/api/include)
target_link_libraries(LibTorch::cpu INTERFACE ${LIBTORCH_CPU} ${LIBTORCH_C10})

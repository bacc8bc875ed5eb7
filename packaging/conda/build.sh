#!/usr/bin/env bash
# Builds one of the packages in recipe.yaml, with only the components that it needs.
set -euo pipefail

options=(-DRUNDIFF_TESTS=OFF -DRUNDIFF_VIEWER=OFF -DRUNDIFF_WORKER=OFF -DRUNDIFF_GPU_FINGERPRINTS=OFF)
case $PKG_NAME in
rundiff-viewer)
    target=programs components=(viewer probe)
    options+=(-DRUNDIFF_VIEWER=ON -DPython3_EXECUTABLE="$BUILD_PREFIX/bin/python")
    options+=(-DPython3_INCLUDE_DIR="$(echo "$BUILD_PREFIX"/include/python3*)")
    ;;
rundiff-worker) target=rundiff-worker components=(worker) options+=(-DRUNDIFF_WORKER=ON -DRUNDIFF_REQUIRE_CUDA="$WITH_CUDA") ;;
rundiff-cuda) target=rundiff_cuda components=(cuda) options+=(-DRUNDIFF_GPU_FINGERPRINTS=ON) ;;
esac

if [[ ${CCACHE:-} ]]; then
    # ccache does not recognize conda's c++ as GCC, and so would never reuse a precompiled header.
    export CMAKE_CXX_COMPILER_LAUNCHER="$CCACHE;compiler_type=gcc" CMAKE_CUDA_COMPILER_LAUNCHER=$CCACHE
fi
read -ra conda_options <<<"$CMAKE_ARGS"
# -O2 is what the tests and benchmarks run with.
cmake -S . -B build -G Ninja "${conda_options[@]}" "${options[@]}" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
cmake --build build --parallel "$CPU_COUNT" --target "$target"
for component in "${components[@]}"; do
    cmake --install build --strip --component "$component"
done

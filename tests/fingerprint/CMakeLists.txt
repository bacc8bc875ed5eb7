rundiff_test(fingerprint rundiff::fingerprint)
rundiff_test(tiling)
target_sources(test_fingerprint_tiling PRIVATE ${PROJECT_SOURCE_DIR}/core/fingerprint/cuda/tiling.cpp)

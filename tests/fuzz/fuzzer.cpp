// The libFuzzer entry point for the target in RUNDIFF_FUZZ_TARGET.
#include "tests/fuzz/targets.h"

#include <cstddef>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size)
{
    rundiff::test::runFuzzTarget(RUNDIFF_FUZZ_TARGET, {bytes, size});
    return 0;
}

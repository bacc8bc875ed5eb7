#include "core/fingerprint/openmp.h"

#include <dlfcn.h>

namespace rundiff {
namespace {

/// Uses the runtime that PyTorch loaded, since linking another would start a second thread pool. The runtimes of GCC,
/// LLVM and Intel all export these functions.
struct OpenMpRuntime {
    using CountFunction = int (*)();
    using ParallelFunction = void (*)(void (*)(void*), void*, unsigned, unsigned);

    ParallelFunction runParallel = reinterpret_cast<ParallelFunction>(::dlsym(RTLD_DEFAULT, "GOMP_parallel"));
    CountFunction getThreadIndex = reinterpret_cast<CountFunction>(::dlsym(RTLD_DEFAULT, "omp_get_thread_num"));
    CountFunction getThreadCount = reinterpret_cast<CountFunction>(::dlsym(RTLD_DEFAULT, "omp_get_num_threads"));
};

} // namespace

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& runIteration)
{
    static const OpenMpRuntime runtime;
    const bool hasOpenMp = runtime.runParallel && runtime.getThreadIndex && runtime.getThreadCount;
    // Contiguous chunks, as in PyTorch's parallel loops, so that each thread finds its data in its own cache.
    auto runThreadChunk = [&] {
        const std::size_t threadIndex = hasOpenMp ? runtime.getThreadIndex() : 0;
        const std::size_t threadCount = hasOpenMp ? runtime.getThreadCount() : 1;
        for (std::size_t index = count * threadIndex / threadCount; index < count * (threadIndex + 1) / threadCount;
             ++index) {
            runIteration(index);
        }
    };
    if (hasOpenMp) {
        runtime.runParallel([](void* closure) { (*static_cast<decltype(runThreadChunk)*>(closure))(); },
                            &runThreadChunk, 0, 0);
    } else {
        runThreadChunk();
    }
}

} // namespace rundiff

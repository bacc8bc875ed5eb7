#include "core/fingerprint/gpulibrary.h"

#include "core/base/error.h"

#include <dlfcn.h>

namespace rundiff::fingerprint {
namespace {

/// Next to the probe's library if this code runs in it, and otherwise relative to the executable.
std::filesystem::path findLibraryFile()
{
    constexpr const char* name = "librundiff_cuda.so";
    std::error_code ignoredError;
    Dl_info symbolInfo{};
    if (dladdr(reinterpret_cast<void*>(&getGpuLibrary), &symbolInfo) != 0) {
        if (const std::filesystem::path file = symbolInfo.dli_fname; file.extension() == ".so") {
            return std::filesystem::absolute(file, ignoredError).replace_filename(name);
        }
    }
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignoredError);
    return program.parent_path().parent_path() / RUNDIFF_GPU_DIRECTORY / name;
}

const GpuLibrary* loadGpuLibrary()
{
    void* library = dlopen(findLibraryFile().c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entryPoint = library ? dlsym(library, "rundiffGpuLibrary2") : nullptr;
    if (!entryPoint) {
        throw Error(
            defineMessage(
                "fingerprint.cuda_library_missing",
                "Tracing GPU tensors requires Rundiff's CUDA library (%1). Put nvcc on PATH and build Rundiff with -DRUNDIFF_GPU_FINGERPRINTS=ON.")
                .arg(dlerror()));
    }
    return reinterpret_cast<decltype(&rundiffGpuLibrary2)>(entryPoint)();
}

} // namespace

const GpuLibrary& getGpuLibrary()
{
    static const GpuLibrary* const library = loadGpuLibrary();
    return *library;
}

} // namespace rundiff::fingerprint

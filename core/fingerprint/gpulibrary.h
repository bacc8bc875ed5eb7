// The interface of librundiff_cuda.so. It has its own C++ runtime, so no exception or container may cross it.
#pragma once

#include "core/fingerprint/arithmetic.h"
#include "core/fingerprint/tensorview.h"

namespace rundiff::fingerprint {

/// The memory to which a GPU writes one tensor's sums.
struct Slot;

/// Thread-safe. A returned `const char*` is CUDA's error message, or null on success.
struct GpuLibrary {
    /// Whether the tensor's stream is capturing a CUDA graph, in which case no kernel may be launched on it.
    bool (*isCaptured)(const TensorView& tensor);
    /// Launches the kernel for non-empty tensors of one device and stream, and assigns each a slot.
    const char* (*launchTensors)(const TensorView* tensors, std::size_t count, Slot** slots);
    /// If the sums are complete, copies them, frees the slot and returns true.
    bool (*tryTakeSums)(Slot* slot, Sums& sums);
    /// The error that prevents the sums from completing, or null.
    const char* (*getFailure)(const Slot* slot);
};

/// Loads the library on the first call. Throws Error if it is missing.
const GpuLibrary& getGpuLibrary();

} // namespace rundiff::fingerprint

/// The library's only symbol. Increment its suffix when this interface or the arithmetic changes.
extern "C" [[gnu::visibility("default")]] const rundiff::fingerprint::GpuLibrary* rundiffGpuLibrary2();

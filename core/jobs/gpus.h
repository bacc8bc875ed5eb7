// The GPUs that jobs may use.
#pragma once

#include <string>
#include <vector>

namespace rundiff {

/// The entries of CUDA_VISIBLE_DEVICES if it is set; otherwise the indices of the driver's devices.
std::vector<std::string> listVisibleGpus();

} // namespace rundiff

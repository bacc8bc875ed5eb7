// Selects a rank's device, and reports package versions and hardware.
#pragma once

#include "core/base/value.h"
#include "core/train/distributed/rankconfig.h"

#include <c10/core/Device.h>

namespace rundiff::train {

struct DeviceConfig {
    c10::Device device = c10::kCPU;
    /// "gloo" or "nccl".
    std::string backend;
};

/// Selects the device and sets LibTorch's global flags. Throws Error if `settings` require unavailable GPUs.
DeviceConfig setUpDevice(const Properties& settings, const RankConfig& rankConfig);

Properties describePackages(const DeviceConfig& deviceConfig);
Properties describeHardware(const DeviceConfig& deviceConfig, const RankConfig& rankConfig);

/// A line for the rank's log, with the flags as LibTorch reports them.
std::string describeRank(const DeviceConfig& deviceConfig, const RankConfig& rankConfig);

/// The peak resident set size, or on a GPU the peak allocated tensor memory.
double getPeakMemoryMb(c10::Device device);

} // namespace rundiff::train

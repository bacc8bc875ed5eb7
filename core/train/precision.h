// Mixed precision: torch.autocast and torch.amp.GradScaler.
#pragma once

#include "core/base/value.h"

#include <ATen/core/Tensor.h>

namespace rundiff::train {

/// The dtype that the `precision` setting selects.
at::ScalarType getAutocastType(const Properties& settings);

/// A scope guard that enables autocast to `type`. Does nothing for kFloat.
class Autocast {
public:
    Autocast(at::DeviceType device, at::ScalarType type);
    ~Autocast();
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;

private:
    at::DeviceType m_device;
};

/// Scales the loss so that small gradients do not underflow in fp16. Uses GradScaler's defaults.
class LossScaler {
public:
    explicit LossScaler(at::Device device);

    const at::Tensor& getScale() const { return m_scale; }

    /// Returns false if a gradient overflowed, in which case the optimizer step must be skipped.
    bool unscaleGradients(at::TensorList gradients);

    /// Call once per step. Halves the scale after an overflow, and doubles it after a growth interval without one.
    void updateScale();

private:
    at::Tensor m_scale;
    at::Tensor m_growthTracker;
    at::Tensor m_overflowCount;
};

} // namespace rundiff::train

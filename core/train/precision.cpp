#include "core/train/precision.h"

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <ATen/autocast_mode.h>

namespace rundiff::train {
namespace {

constexpr double initialLossScale = 65536;
constexpr std::int64_t lossScaleGrowthInterval = 2000;

} // namespace

at::ScalarType getAutocastType(const Properties& settings)
{
    const auto name = getSetting<std::string>(settings, setting::precision);
    return name == "bf16" ? at::kBFloat16 : name == "fp16" ? at::kHalf : at::kFloat;
}

Autocast::Autocast(at::DeviceType device, at::ScalarType type) : m_device(device)
{
    if (type != at::kFloat) {
        at::autocast::set_autocast_dtype(device, type);
        at::autocast::set_autocast_enabled(device, true);
    }
}

Autocast::~Autocast()
{
    at::autocast::set_autocast_enabled(m_device, false);
    // The cache holds cast copies of the weights, which the next update invalidates.
    at::autocast::clear_cache();
}

LossScaler::LossScaler(at::Device device)
    : m_scale(at::full({}, initialLossScale, device)),
      m_growthTracker(at::zeros({}, at::device(device).dtype(at::kInt))),
      m_overflowCount(at::zeros({}, device))
{
}

bool LossScaler::unscaleGradients(at::TensorList gradients)
{
    at::Tensor overflow = at::zeros_like(m_overflowCount);
    at::_amp_foreach_non_finite_check_and_unscale_(gradients, overflow, m_scale.reciprocal());
    m_overflowCount += overflow;
    return overflow.item<float>() == 0;
}

void LossScaler::updateScale()
{
    at::_amp_update_scale_(m_scale, m_growthTracker, m_overflowCount, 2, 0.5, lossScaleGrowthInterval);
    m_overflowCount.zero_();
}

} // namespace rundiff::train

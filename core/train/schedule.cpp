#include "core/train/schedule.h"

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rundiff::train {
namespace {

double computeScheduleFactor(double step, double stepCount, std::string_view schedule)
{
    const double progress = step / stepCount;
    if (schedule == "linear") {
        return 1 - progress;
    }
    if (schedule == "cosine") {
        return (1 + std::cos(std::numbers::pi * progress)) / 2;
    }
    if (schedule == "step") {
        return progress < 0.5 ? 1 : progress < 0.75 ? 0.1 : 0.01;
    }
    if (schedule == "warmup") {
        return std::min(1.0, (step + 1) / (stepCount / 10));
    }
    return 1;
}

} // namespace

double computeLearningRate(std::int64_t step, const Properties& settings)
{
    return getSetting<double>(settings, setting::lr) *
           computeScheduleFactor(step, getSetting<std::int64_t>(settings, setting::steps),
                                 getSetting<std::string>(settings, setting::schedule));
}

} // namespace rundiff::train

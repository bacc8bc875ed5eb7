// The learning rate of each step.
#pragma once

#include "core/base/value.h"

namespace rundiff::train {

double computeLearningRate(std::int64_t step, const Properties& settings);

} // namespace rundiff::train

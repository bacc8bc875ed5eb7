// Recognizes, by metric names, the training techniques that the curve methods treat as special cases.
#pragma once

#include "core/run/run.h"

#include <string_view>

namespace rundiff {

/// Each seed of an agent collects different experience, so its seed variance is unbounded.
bool isReinforcementLearning(const Run& run);

/// A GAN's generator and discriminator losses measure the balance between the two, not the quality of either.
bool isAdversarialMetric(std::string_view metric);

/// Preference tuning logs metrics, such as the KL divergence, whose trend says nothing about the better direction.
bool isPreferenceTuningDiagnostic(std::string_view metric);

} // namespace rundiff

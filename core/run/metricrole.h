// Classifies a metric by its name.
#pragma once

#include "core/base/stringmatch.h"

#include <string_view>

namespace rundiff {

/// In display order.
enum class MetricRole {
    Loss,
    /// Accuracy, reward and other task metrics.
    Quality,
    /// An unknown name, or a diagnostic such as a gradient norm.
    Other,
    /// Learning rates and other inputs of the training.
    Schedule,
    Counter,
    /// Time, throughput, memory and other system metrics.
    Cost,
    /// Process ids, ranks, seeds and configuration values.
    Metadata,
};

MetricRole classifyMetric(std::string_view metric);

/// Whether a difference in a metric of this role affects the verdict by default. Other roles are only displayed.
constexpr bool affectsVerdict(MetricRole role)
{
    return role <= MetricRole::Quality;
}

enum class BetterDirection { Unknown, Lower, Higher };

/// Unknown unless the name is that of a loss or quality metric with one conventional direction.
BetterDirection getBetterDirection(std::string_view metric);

/// Whether the name contains an alias of the validation or test split.
bool isValidationMetric(std::string_view metric);

} // namespace rundiff

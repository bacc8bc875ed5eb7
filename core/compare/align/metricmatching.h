// Matches metrics that two runs log under different names.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace rundiff {

/// From a name in the baseline to the name in the other run.
using MetricPairs = std::map<std::string, std::string, std::less<>>;

/// Matches `explicitPairs` first, then equal names, then unambiguous aliases (train_loss, train/loss, loss).
MetricPairs matchMetrics(const std::vector<std::string>& a, const std::vector<std::string>& b,
                         const MetricPairs& explicitPairs = {});

/// For each name, the indices of the training metrics that it measures on held-out data: train/loss for val_loss.
std::vector<std::vector<std::size_t>> findTrainingCounterparts(const std::vector<std::string>& names);

} // namespace rundiff

// Trains one rank of a recipe. The only header that the worker needs: it includes nothing of LibTorch.
#pragma once

#include "core/base/value.h"

#include <filesystem>

namespace rundiff::train {

struct TrainingRequest {
    std::string recipe;
    /// Overrides of the recipe's defaults.
    Properties settings;
    /// Receives one journal per rank.
    std::filesystem::path journalDirectory;
    /// For ranks on one machine; may be empty.
    std::filesystem::path rendezvousFile;
};

/// Throws Error. Errors in the settings, data or device occur before the journal is created; a later error is also
/// written as the journal's last record.
void runTraining(const TrainingRequest& request);

} // namespace rundiff::train

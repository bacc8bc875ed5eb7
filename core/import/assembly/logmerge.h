// Merges the files of one logger where concatenation is not sufficient.
#pragma once

#include "core/import/assembly/attempts.h"

namespace rundiff {

/// `logs` are those of one attempt, oldest first. Handles event files with purges or without steps, resumed offline W&B
/// runs, monitor files of several environments, and repeated TensorBoard downloads of one series.
void mergeLogs(std::vector<LoadedLog>& logs);

} // namespace rundiff

// The run directories of DVCLive, OpenMMLab, Ray, Sacred and Stable-Baselines3.
#pragma once

#include "core/import/discovery/loggerlayouts.h"

namespace rundiff {

/// Makes one run of each such directory, and marks files that duplicate its main log as fallbacks.
void applyFrameworkLayouts(const std::filesystem::path& directory, DirectoryLayout& layout);

} // namespace rundiff

// Identifies the settings that are applied inside a recorded command's process.
#pragma once

#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

namespace rundiff {

/// Whether the probe, not the launcher, applies the setting `name`.
inline bool needsProbe(std::string_view name)
{
    return findSetting(name) && name != setting::worldSize && name != setting::python;
}

} // namespace rundiff

// OpenMMLab's JSON logs: MMCV's TIMESTAMP.log.json and MMEngine's vis_data/scalars.json.
#pragma once

#include <string_view>

namespace rundiff {

/// Whether `name` is a timestamp such as "20250102_100000", which both frameworks use to name a launch's files.
bool isLaunchTimestamp(std::string_view name);

} // namespace rundiff

// Parses the output of pip, conda and the collect_env scripts of PyTorch and Lightning.
#pragma once

#include "core/run/run.h"

namespace rundiff {

/// Returns the packages and hardware in `text`, or nullopt if it is not such output. Package names are normalized as in
/// pip, so that lists from different tools are comparable.
std::optional<RunInfo> parseEnvironment(std::string_view text);

} // namespace rundiff

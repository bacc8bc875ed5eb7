// Results as JUnit XML, which CI systems show as tests.
#pragma once

#include "core/diagnose/diagnose.h"

#include <span>

namespace rundiff {

/// One suite per comparison and one test case per metric that affects the verdict. Diverged is a failure and undecided
/// an error, since both give a nonzero exit status.
std::string formatJunitReport(std::span<const Diagnosis> diagnoses, std::span<const ComparisonFailure> failures = {});

} // namespace rundiff

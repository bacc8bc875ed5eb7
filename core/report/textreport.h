// Formats results as plain text.
#pragma once

#include "core/diagnose/diagnose.h"

namespace rundiff {

/// The verdict as a paragraph of plain text.
std::string formatVerdict(const Comparison& comparison);

/// One translated word.
std::string formatVerdictLabel(Verdict verdict);
std::string formatStatusLabel(RunStatus status);

/// The limitations of the verdict, such as a run that stops early or a metric that one side does not log.
std::vector<std::string> formatCaveats(const Comparison& comparison);

/// The ranked differences, without the unlikely ones if there are many.
std::span<const Difference> getShownDifferences(const Comparison& comparison);
/// "0.1 → 0.2"
std::string formatChange(const Difference& difference);
/// One side's value, which may be absent.
std::string formatOptionalValue(const Value& value);

/// The verdict, caveats, causes, differences and one line per metric.
std::string formatTextReport(const Diagnosis& diagnosis);

/// The result of runCheckCommand().
std::string formatTextCheck(const Run& run, std::span<const Cause> causes);

} // namespace rundiff

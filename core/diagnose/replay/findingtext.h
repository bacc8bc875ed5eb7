// Describes the findings of a replay in sentences.
#pragma once

#include "core/compare/replay/replayresult.h"

namespace rundiff::replay {

/// `b` is empty for the check of a single run.
struct RunNames {
    std::string a;
    std::string b;
};

/// A clause without a full stop: "it computes another function, with a relative error of 2% in fp32".
std::string summarizeFinding(const Finding& finding, const RunNames& names);

/// Which elements differ: "positions 60 to 63 only". Empty for a scalar.
std::string describeElements(const Finding& finding);

/// The tensor and its errors, the elements, and the operators.
std::vector<std::string> listFindingEvidence(const Finding& finding, const RunNames& names);

/// "position (axis 1)"
std::string formatAxisLabel(const AxisProfile& axis, std::size_t axisIndex);

} // namespace rundiff::replay

// States which inputs of the blamed code were not compared, and suggests the rerun that compares them.
#pragma once

#include "core/diagnose/trace/divergencecontext.h"

namespace rundiff::rules {

/// One sentence for each kind of input of the blamed module that is unknown in at least one run.
std::vector<std::string> listUncomparedInputs(const DivergenceContext& context);

/// Whether the blamed module's tensors, attributes, arguments and state were all compared, and no text of them differs.
bool hasVerifiedInputs(const DivergenceContext& context);

/// For a cause that names no input: adds what is unknown, and the rerun that narrows down an opaque region or a
/// summarized step.
Cause addCoverage(const DivergenceContext& context, Cause cause);

} // namespace rundiff::rules

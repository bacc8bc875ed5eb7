// Adds to a cause what else differs in the blamed code: its class, attributes, arguments and source.
#pragma once

#include "core/diagnose/trace/divergencecontext.h"

namespace rundiff::rules {

/// Does nothing unless the divergence is in a tensor or in the model's structure.
void addModuleEvidence(const DivergenceContext& context, Cause& cause);

} // namespace rundiff::rules

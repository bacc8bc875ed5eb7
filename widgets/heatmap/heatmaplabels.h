// Captions and labels of the heat map.
#pragma once

#include "core/plot/cellstatistics.h"

#include <QString>

namespace rundiff {

/// Empty if everything was traced.
QString formatUntracedNotes(const HeatMap& map);

/// For exported images: the verdict, the plotted quantity and the untraced parts.
QString formatHeatMapCaption(const Comparison& comparison, const HeatMap& map, PhaseFilter phase);

/// For example "backward: gradient of input 0", followed by the tensor's module if that differs from `module`.
QString formatTensorName(const CellTensor& tensor, const std::optional<std::string>& module);

} // namespace rundiff

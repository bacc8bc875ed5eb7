#include "core/trace/nodekind.h"

#include <algorithm>
#include <array>
#include <string>

namespace rundiff {
namespace {

// Substrings of node names; ^ matches the start. CopySlices, Compiled, Differentiable and CppFunction wrap arbitrary
// operations.
// clang-format off
constexpr std::array nonSmoothOperations{
    "Relu", "Threshold", "Prelu", "Rrelu", "Elu", "Max", "Min", "Amax", "Amin", "Hard", "Softshrink", "Clamp", "Clip",
    "Abs", "L1Loss", "Margin", "Hinge", "Where", "Topk", "Sort", "Median", "Kthvalue", "Cummax", "Cummin", "^Norm",
    "GridSampler", "CudnnGrid", "LinalgVectorNorm", "CopySlices", "Compiled", "Differentiable", "^CppFunction"};
constexpr std::array discontinuousOperations{
    "Embedding", "^Index", "Gather", "Scatter", "Take", "Topk", "Sort", "Round", "Floor", "Ceil", "Trunc", "Sign", "Sgn",
    "FakeQuant", "Compiled"};
// clang-format on

} // namespace

NodeKind classifyNodeName(std::string_view name)
{
    if (name == "AccumulateGrad") {
        return {.isLeaf = true};
    }
    if (name.starts_with("NllLoss")) {
        return {.hasLabels = true};
    }
    if (name.find("CudnnRnn") != std::string::npos || name.find("MiopenRnn") != std::string::npos) {
        return {.hasRnnMode = true};
    }
    const std::string anchoredName = std::string("^").append(name);
    const auto matchesName = [&](const char* pattern) { return anchoredName.find(pattern) != std::string::npos; };
    return {.isNonSmooth = std::ranges::any_of(nonSmoothOperations, matchesName) && !matchesName("MaxUnpool"),
            .isDiscontinuous = std::ranges::any_of(discontinuousOperations, matchesName)};
}

} // namespace rundiff

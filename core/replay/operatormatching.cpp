#include "core/replay/operatormatching.h"

#include <algorithm>
#include <cmath>

namespace rundiff::replay {
namespace {

bool areSketchesEqual(const Sketch& left, const Sketch& right, double tolerance)
{
    constexpr std::size_t firstProjection = 2;
    if (left.size() != right.size() || left.size() <= firstProjection || left[0] != right[0]) {
        return false;
    }
    double squaredError = 0;
    for (std::size_t index = firstProjection; index < left.size(); ++index) {
        squaredError += std::pow(left[index] - right[index], 2);
    }
    return std::sqrt(squaredError / static_cast<double>(left.size() - firstProjection)) <= tolerance * left[1];
}

bool hasCounterpart(const OperatorRecord& record, const PassResult& other, const OperatorMatchOptions& options)
{
    const auto member = options.usesFirstSample ? &OperatorRecord::sampleSketches : &OperatorRecord::sketches;
    const auto isComputed = [&](const Sketch& sketch) {
        return std::ranges::any_of(other.operators, [&](const OperatorRecord& candidate) {
            // A weight's cast has no samples.
            const auto isEqual = [&](const Sketch& otherSketch) {
                return areSketchesEqual(sketch, otherSketch, options.tolerance);
            };
            return std::ranges::any_of(candidate.*member, isEqual) || std::ranges::any_of(candidate.sketches, isEqual);
        });
    };
    // A fused kernel's further results are internal statistics.
    return (record.*member).empty() || isComputed((record.*member).front()) || isComputed(record.sketches.front());
}

} // namespace

std::optional<OperatorLocation> findFirstDifferingOperator(const PassResult& own, const PassResult& other,
                                                           const Measurement& measurement,
                                                           const OperatorMatchOptions& options)
{
    const Measurement* ownMeasurement = own.findMeasurement(measurement);
    if (!ownMeasurement || !ownMeasurement->operatorIndex) {
        return std::nullopt;
    }
    const OperatorRecord* earliest = nullptr;
    // An operator's inputs precede it, so this visits each once, from the last to the first.
    for (std::set<std::size_t> pending{*ownMeasurement->operatorIndex}; !pending.empty();) {
        const std::size_t index = pending.extract(std::prev(pending.end())).value();
        const OperatorRecord& record = own.operators.at(index);
        // The last operator produced the differing tensor, even if that is one of its further results.
        if (index == *ownMeasurement->operatorIndex || !hasCounterpart(record, other, options)) {
            earliest = record.isCopy && earliest ? earliest : &record;
            std::ranges::copy_if(record.inputs, std::inserter(pending, pending.end()), [&](std::size_t input) {
                // A backward pass may read other saved tensors although its forward pass agrees.
                return input < index && own.operators[input].isBackward == record.isBackward;
            });
        }
    }
    return earliest ? std::optional(earliest->location) : std::nullopt;
}

} // namespace rundiff::replay

// Synthetic traces of a chain of modules, whose tensors are scaled by caller-defined factors.
#pragma once

#include "core/run/fingerprintops.h"
#include "core/run/run.h"

#include <bit>
#include <functional>

namespace rundiff::test {

struct TraceSpec {
    struct Location {
        std::int64_t step = 0;
        Phase phase = Phase::Forward;
        int module = 0;
        int rank = 0;
    };

    /// Modules are named "layer0", "layer1" and so on. A step's summaries are those of the last module.
    int moduleCount = 4;
    std::int64_t stepCount = 20;
    int rankCount = 1;
    std::vector<Phase> phases{Phase::Forward, Phase::Backward, Phase::Gradient, Phase::Update};
    std::function<bool(std::int64_t)> isFullTraceStep = [](std::int64_t) { return true; };
    /// NaN leaves the tensor unscaled and adds one non-finite value.
    std::function<float(const Location&)> getFactor = [](const Location&) { return 1.0F; };
};

/// Step i ends at this time plus i seconds.
constexpr double traceStartTime = 1.7e9;
constexpr std::int64_t shardRowCount = 8;

/// With a factor of 1, the norm is the module index plus 1.
inline Fingerprint makeSyntheticFingerprint(const TraceSpec& spec, const TraceSpec::Location& location)
{
    const float factor = spec.getFactor(location);
    const float norm = static_cast<float>(location.module + 1) * (std::isnan(factor) ? 1 : factor);
    Fingerprint fingerprint{(location.step + 1) * 7919ULL + std::bit_cast<std::uint32_t>(norm), norm,
                            std::isnan(factor)};
    fingerprint.hash += fingerprint.nonFiniteCount;
    fingerprint.sketch.fill(norm / 4);
    fingerprint.absoluteSketch = fingerprint.sketch;
    // Keeps the sketch length equal to the norm after summarizeFingerprint() too.
    std::ranges::fill(std::span(fingerprint.sketch).last(Fingerprint::foldedLaneCount), -norm / 4);
    return fingerprint;
}

inline std::shared_ptr<const Trace> makeTrace(const TraceSpec& spec)
{
    const std::map<Phase, TensorRole> roles{{Phase::Forward, TensorRole::Output},
                                            {Phase::Backward, TensorRole::GradInput},
                                            {Phase::Gradient, TensorRole::Gradient},
                                            {Phase::Update, TensorRole::Weight}};
    Trace trace{.rankCount = spec.rankCount};
    for (const Phase phase : spec.phases) {
        for (int module = 0; module < spec.moduleCount; ++module) {
            const std::string slot = phase < Phase::Gradient ? "0" : "weight";
            trace.sites.push_back({{phase, roles.at(phase), "layer" + std::to_string(module), slot}, "Linear"});
        }
    }
    for (std::int64_t step = 0; step < spec.stepCount; ++step) {
        StepSummary& summary =
            trace.steps.emplace_back(StepSummary{.wallTime = traceStartTime + static_cast<double>(step),
                                                 .sampleCount = shardRowCount * spec.rankCount,
                                                 .loss = 1});
        for (int rank = 0; rank < spec.rankCount; ++rank) {
            for (const Phase phase : spec.phases) {
                addShard(summary.getPhase(phase), summarizeFingerprint(makeSyntheticFingerprint(
                                                      spec, {step, phase, spec.moduleCount - 1, rank})));
            }
            for (std::uint32_t site = 0; site < trace.sites.size() && spec.isFullTraceStep(step); ++site) {
                const Phase phase = trace.sites[site].site.phase;
                trace.tensorRecords.push_back(
                    {.step = step,
                     .rowCount = phase < Phase::Gradient ? shardRowCount : 1,
                     .width = 256,
                     .siteIndex = site,
                     .rank = static_cast<std::uint16_t>(rank),
                     .fingerprint = makeSyntheticFingerprint(
                         spec, {step, phase, static_cast<int>(site) % spec.moduleCount, rank})});
            }
        }
    }
    return std::make_shared<const Trace>(std::move(trace));
}

/// From `step` on, the forward output of `module` and every downstream tensor are 10% too large.
inline TraceSpec injectFault(TraceSpec spec, std::int64_t step, int module)
{
    spec.getFactor = [=](const TraceSpec::Location& location) {
        const bool isDownstream =
            location.step == step && (location.phase != Phase::Forward || location.module >= module);
        return location.step > step || isDownstream ? 1.1F : 1.0F;
    };
    return spec;
}

/// One point just after the end of every `interval`th trace step, at the step that `getLoggedStep` returns.
inline Series makeLoggedSeries(const Trace& trace, std::string name, std::int64_t interval,
                               const std::function<std::int64_t(std::int64_t)>& getLoggedStep = std::identity())
{
    Points points;
    for (std::int64_t step = interval - 1; step < std::ssize(trace.steps); step += interval) {
        const double value = trace.steps[step].getPhase(Phase::Forward).norm / std::sqrt(static_cast<double>(step) + 1);
        points.append(getLoggedStep(step), trace.steps[step].wallTime + 0.1, value);
    }
    return makeSeries(std::move(name), std::move(points));
}

} // namespace rundiff::test

#include "core/diagnose/trace/gradientflow.h"

#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

void partitionBackwardRecords(GradientFlow& flow, std::span<const TensorRecord* const> backwardRecords)
{
    int currentUpdateIndex = -1;
    for (const TensorRecord* record : backwardRecords) {
        currentUpdateIndex =
            std::max<int>(currentUpdateIndex,
                          !flow.applied || record->updateIndex <= flow.applied->updateIndex ? record->updateIndex : -1);
    }
    for (const TensorRecord* record : backwardRecords) {
        if (record->updateIndex <= currentUpdateIndex) {
            (record->updateIndex == currentUpdateIndex ? flow.currentRecords : flow.earlierRecords).push_back(record);
        } else if (record->updateIndex > flow.lastApplied->updateIndex) {
            flow.laterRecords.push_back(record);
        }
    }
}

} // namespace

GradientFlowMap collectGradientFlows(const Trace& trace, std::int64_t step)
{
    GradientFlowMap flows;
    std::map<std::string, std::vector<const TensorRecord*>> backwardRecords;
    std::vector<std::pair<std::string, const TensorRecord*>> zeroGradients;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        if (site.role != TensorRole::Gradient) {
            continue;
        }
        const std::string name = formatParameterName(site);
        GradientFlow& flow = flows[name];
        flow.site = &site;
        if (site.phase == Phase::Backward) {
            backwardRecords[name].push_back(&record);
            continue;
        }
        if (record.rank == 0) {
            flow.applied = flow.applied ? flow.applied : &record;
            flow.lastApplied = &record;
        }
        if (record.fingerprint.norm == 0 && record.fingerprint.nonFiniteCount == 0) {
            zeroGradients.emplace_back(name, &record);
        }
    }
    if (backwardRecords.empty() || (trace.steps[step].flags & StepSummary::UpdateSkipped)) {
        return {};
    }
    for (const auto& [name, records] : backwardRecords) {
        partitionBackwardRecords(flows[name], records);
    }
    for (const auto& [name, record] : zeroGradients) {
        flows[name].isUnused |= std::ranges::count(backwardRecords[name], record->rank, &TensorRecord::rank) == 0;
    }
    return flows;
}

SketchVector reduceGradients(const Trace& trace, std::span<const TensorRecord* const> records)
{
    SketchVector sum(Fingerprint::laneCount);
    for (const TensorRecord* record : records) {
        addScaledSketch(sum, record->fingerprint.sketch, 1.0 / trace.rankCount);
    }
    return sum;
}

SketchVector toSketchVector(const TensorRecord& record)
{
    return {record.fingerprint.sketch.begin(), record.fingerprint.sketch.end()};
}

std::vector<const GradientFlow*> findFlowsInSameUpdate(const GradientFlowMap& flows, const std::string& parameter)
{
    std::vector<const GradientFlow*> updateFlows;
    const auto parameterFlow = flows.find(parameter);
    for (const auto& [name, flow] : flows) {
        if (parameterFlow != flows.end() && parameterFlow->second.applied && flow.applied &&
            flow.applied->updateIndex == parameterFlow->second.applied->updateIndex) {
            updateFlows.push_back(&flow);
        }
    }
    return updateFlows;
}

GradientScaleFit fitGradientScale(const Trace& trace, std::span<const GradientFlow* const> flows)
{
    SketchVector backwardGradients(flows.size() * Fingerprint::laneCount);
    for (const SketchVector& pass : splitIntoShards(trace, flows, false)) {
        addScaledSketch(backwardGradients, pass);
    }
    const LinearFit linearFit = fitLeastSquares(concatenateAppliedGradients(flows), backwardGradients);
    GradientScaleFit scaleFit{linearFit.weights.front(), linearFit.relativeResidual};
    for (const GradientFlow* flow : flows) {
        scaleFit.norm = std::hypot(scaleFit.norm, flow->applied->fingerprint.norm);
    }
    return scaleFit;
}

std::vector<GradientScaleFit> fitGradientScalePerStep(const Trace& trace, std::int64_t step,
                                                      const std::string& parameter)
{
    constexpr std::int64_t maxStepCount = 40;
    std::vector<GradientScaleFit> scaleFits;
    for (std::int64_t currentStep = step; currentStep < step + maxStepCount; ++currentStep) {
        const GradientFlowMap flows = collectGradientFlows(trace, currentStep);
        if (const std::vector<const GradientFlow*> updateFlows = findFlowsInSameUpdate(flows, parameter);
            !updateFlows.empty()) {
            scaleFits.push_back(fitGradientScale(trace, updateFlows));
        }
    }
    return scaleFits;
}

std::vector<SketchVector> splitIntoShards(const Trace& trace, std::span<const GradientFlow* const> flows, bool byRank)
{
    std::map<std::pair<int, int>, SketchVector> shards;
    for (std::size_t index = 0; index < flows.size(); ++index) {
        for (const TensorRecord* record : flows[index]->currentRecords) {
            SketchVector& shard = shards[{byRank ? record->rank : 0, record->passIndex}];
            shard.resize(flows.size() * Fingerprint::laneCount);
            addScaledSketch(shard, record->fingerprint.sketch, 1.0 / trace.rankCount, index * Fingerprint::laneCount);
        }
    }
    std::vector<SketchVector> sketches;
    sketches.reserve(shards.size());
    for (auto& [shardKey, shard] : shards) {
        sketches.push_back(std::move(shard));
    }
    return sketches;
}

SketchVector concatenateAppliedGradients(std::span<const GradientFlow* const> flows)
{
    SketchVector sketches;
    for (const GradientFlow* flow : flows) {
        sketches.insert(sketches.end(), flow->applied->fingerprint.sketch.begin(),
                        flow->applied->fingerprint.sketch.end());
    }
    return sketches;
}

} // namespace rundiff::rules

#include "core/plot/cellstatistics.h"

#include "core/run/fingerprintops.h"

namespace rundiff {
namespace {

using tracing::Distance;
using tracing::TensorComparison;

TensorStatistics computeTensorStatistics(const TensorComparison& comparison)
{
    const auto summarizeSide = [&](const TensorComparison::Side& side) -> std::optional<TensorStatistics::Side> {
        if (side.records.empty()) {
            return std::nullopt;
        }
        const bool isUnsharded = tracing::isReplicated(comparison.getSiteInfo().site);
        return {{side.fingerprint.norm, side.fingerprint.nonFiniteCount, side.type,
                 isUnsharded ? side.records.front()->rowCount : side.rowCount}};
    };
    TensorStatistics statistics{summarizeSide(comparison.a), summarizeSide(comparison.b)};
    if (comparison.isComparable) {
        statistics.isBitwiseEqual = comparison.isBitIdentical;
        statistics.distance = comparison.distance.relativeError;
        statistics.ratio = comparison.distance.ratio;
    }
    return statistics;
}

/// Returns the part of `side` that belongs to `rank`.
TensorComparison::Side selectRankShard(const TensorComparison::Side& side, int rank)
{
    TensorComparison::Side shard{
        .info = side.info, .fingerprint = tracing::getRankFingerprint(side, rank), .type = side.type};
    for (const TensorRecord* record : side.records) {
        if (record->rank == rank) {
            shard.rowCount += record->rowCount;
            shard.records.push_back(record);
        }
    }
    return shard;
}

std::vector<TensorStatistics> computeRankStatistics(const tracing::TracePair& pair, const TensorComparison& comparison)
{
    const int rankCount = std::max(pair.getTraceA().rankCount, pair.getTraceB().rankCount);
    const std::vector<double> distances = pair.computeRankDistances(comparison);
    std::vector<TensorStatistics> ranks;
    for (int rank = 0; rank < rankCount && rankCount > 1; ++rank) {
        // If per-rank distances exist and one run has fewer ranks, the tensor is replicated on each of them.
        const auto mapRank = [&](const Trace& trace) { return distances.empty() ? rank : rank % trace.rankCount; };
        TensorComparison rankComparison{.a = selectRankShard(comparison.a, mapRank(pair.getTraceA())),
                                        .b = selectRankShard(comparison.b, mapRank(pair.getTraceB()))};
        rankComparison.isComparable = comparison.isComparable && !distances.empty();
        if (rankComparison.isComparable) {
            rankComparison.isBitIdentical = rankComparison.a.fingerprint.hash == rankComparison.b.fingerprint.hash;
            rankComparison.distance = Distance::fromFingerprints(
                rankComparison.a.fingerprint, rankComparison.b.fingerprint, Distance::SketchSet::SumOnly);
            rankComparison.distance.relativeError = distances[rank];
        }
        ranks.push_back(computeTensorStatistics(rankComparison));
    }
    return ranks;
}

std::vector<CellTensor> getSummaryTensors(const HeatMap& map, std::int64_t step, PhaseFilter selectedPhase)
{
    std::vector<CellTensor> tensors;
    for (const Phase phase :
         {Phase::Data, Phase::Forward, Phase::Backward, Phase::Gradient, Phase::Update, Phase::Eval}) {
        const FingerprintSummary& a = map.getTracePair().getTraceA().steps[step].getPhase(phase);
        const FingerprintSummary& b = map.getTracePair().getTraceB().steps[step].getPhase(phase);
        const auto summarizeSide = [](const FingerprintSummary& summary) {
            return summary.hash == 0 ? std::nullopt
                                     : std::optional(TensorStatistics::Side{summary.norm, summary.nonFiniteCount});
        };
        TensorStatistics statistics{summarizeSide(a), summarizeSide(b)};
        if (const ErrorLevel level = map.getLevel({step}, phase); level != errorlevel::none) {
            statistics.isBitwiseEqual = level == errorlevel::bitwiseEqual;
            statistics.distance =
                level == errorlevel::nonFiniteMismatch ? Distance::nonFiniteError : computeRelativeDistance(a, b);
        }
        if (selectedPhase.value_or(phase) == phase && (statistics.a || statistics.b)) {
            tensors.push_back({.phase = phase, .overall = statistics});
        }
    }
    return tensors;
}

} // namespace

std::vector<CellTensor> getCellTensors(const HeatMap& map, HeatCell cell, PhaseFilter phase)
{
    if (cell.row == HeatCell::wholeModel || !map.isDetailed(cell.step)) {
        return getSummaryTensors(map, cell.step, phase);
    }
    std::vector<CellTensor> tensors;
    // Read all phases, since the data phase determines how the others are compared.
    for (const TensorComparison& comparison : map.getTracePair().readStep(cell.step).tensors) {
        if (map.belongsToCell(comparison, cell) && phase.value_or(comparison.getPhase()) == comparison.getPhase()) {
            tensors.push_back({comparison.getPhase(), comparison.getSiteInfo().site, comparison.updateIndex,
                               computeTensorStatistics(comparison),
                               computeRankStatistics(map.getTracePair(), comparison)});
        }
    }
    std::ranges::stable_sort(tensors, {}, &CellTensor::phase);
    return tensors;
}

} // namespace rundiff

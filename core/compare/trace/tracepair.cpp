#include "core/compare/trace/tracepair.h"

#include "core/run/fingerprintops.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace rundiff::tracing {
namespace {

using SketchSet = Distance::SketchSet;
using Side = TensorComparison::Side;

std::vector<std::int64_t> listFullTraceSteps(const Trace& trace)
{
    std::vector<std::int64_t> steps;
    for (auto it = trace.tensorRecords.begin(); it != trace.tensorRecords.end();) {
        steps.push_back(it->step);
        it = std::ranges::upper_bound(it, trace.tensorRecords.end(), it->step, {}, &TensorRecord::step);
    }
    return steps;
}

struct StepLayout {
    int updateCount = 0;
    int passCount = 0;

    StepLayout(const Trace& trace, std::span<const TensorRecord> records)
    {
        for (const TensorRecord& record : records) {
            if (const Phase phase = trace.sites[record.siteIndex].site.phase; phase != Phase::Eval) {
                updateCount = std::max(updateCount, record.updateIndex + 1);
                passCount = std::max(passCount, phase == Phase::Forward ? record.passIndex + 1 : 0);
            }
        }
    }
};

/// A hash of the step's samples and of their assignment to passes.
std::uint64_t getSampleOrderHash(const Trace& trace, std::int64_t step)
{
    const std::span<const TensorRecord> records = trace.getTensorRecords(step);
    const auto first = std::ranges::find(
        records, Phase::Data, [&](const TensorRecord& record) { return trace.sites[record.siteIndex].site.phase; });
    const std::uint64_t indices = trace.steps[step].indices.hash;
    return indices != 0 || first == records.end() ? indices : first->fingerprint.hash;
}

/// The copy of a replicated tensor on `rank`: its first record in the Init phase, and its last one in other phases.
/// The parts of a fused parameter are added.
Fingerprint readReplica(const Side& side, int rank)
{
    Fingerprint replica;
    for (auto it = side.records.begin(); it != side.records.end(); ++it) {
        const auto isSameTensor = [&](const TensorRecord* record) {
            return record->rank == rank && record->siteIndex == (*it)->siteIndex;
        };
        if ((*it)->rank == rank &&
            (side.info->site.phase == Phase::Init ? std::none_of(side.records.begin(), it, isSameTensor)
                                                  : std::none_of(it + 1, side.records.end(), isSameTensor))) {
            if (replica.hash == 0 && replica.norm == 0) {
                replica = (*it)->fingerprint;
            } else {
                addShard(replica, (*it)->fingerprint);
            }
        }
    }
    return replica;
}

/// Compares what is valid for `tensor`: at most the sketches of `sketchSet`.
Distance compareFingerprints(const TensorComparison& tensor, const Fingerprint& a, const Fingerprint& b,
                             SketchSet sketchSet)
{
    if (!tensor.isNormOnly || (a.nonFiniteCount > 0) != (b.nonFiniteCount > 0)) {
        return Distance::fromFingerprints(a, b, tensor.hasFlag(TensorRecord::Sharded) ? SketchSet::SumOnly : sketchSet);
    }
    const double normA = a.norm;
    const double normB = b.norm;
    const double error = std::abs(normB - normA) / std::max(normA, normB);
    return std::isfinite(error) ? Distance{.relativeError = error, .ratio = normA > 0 ? normB / normA : 1} : Distance();
}

/// The contributions to a gradient overlap, as those of q, k and v do, so their norms do not give that of their sum.
/// Its sketch does, relative to `reference`, which has fewer contributions.
void estimateNormOfSum(Side& side, const Side& reference)
{
    const double ratio = computeNorm(side.fingerprint.sketch) / computeNorm(reference.fingerprint.sketch);
    if (std::isfinite(ratio)) {
        side.fingerprint.norm = static_cast<float>(ratio * reference.fingerprint.norm);
    }
}

/// Whether the module of `result` received the bits that it produced, so that it cannot be their origin.
bool passesTensorThrough(const Trace& trace, const TensorRecord& result, TensorRole inputRole)
{
    const std::string& module = trace.sites[result.siteIndex].site.module;
    return std::ranges::any_of(trace.getTensorRecords(result.step), [&](const TensorRecord& record) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        return record.fingerprint.hash == result.fingerprint.hash && site.role == inputRole && site.module == module;
    });
}

Fingerprint sumShards(const Side& side, std::optional<int> rank = {})
{
    Fingerprint sum;
    for (const TensorRecord* record : side.records) {
        if (!rank || record->rank == *rank) {
            addShard(sum, record->fingerprint);
        }
    }
    return sum;
}

void computeShapeAndFlags(Side& side)
{
    for (const TensorRecord* record : side.records) {
        side.rowCount += record->rowCount;
        // Shards that were padded to different lengths have no common width.
        side.width = record == side.records.front() || side.width == record->width ? record->width : -1;
        side.type = record->type;
        side.flags |= record->flags;
    }
}

/// The fingerprints at `rank`, modulo each run's rank count.
std::pair<Fingerprint, Fingerprint> getReplicaFingerprints(const TensorComparison& tensor, int rank, int rankCountA,
                                                           int rankCountB)
{
    return {readReplica(tensor.a, rank % rankCountA), readReplica(tensor.b, rank % rankCountB)};
}

void measureReplicated(TensorComparison& tensor, int rankCountA, int rankCountB)
{
    tensor.isBitIdentical = true;
    for (int rank = 0; rank < std::max(rankCountA, rankCountB); ++rank) {
        const auto [a, b] = getReplicaFingerprints(tensor, rank, rankCountA, rankCountB);
        const Distance distance =
            a.hash == b.hash && a.norm == b.norm ? Distance() : compareFingerprints(tensor, a, b, SketchSet::SumOnly);
        tensor.isBitIdentical &= a.hash == b.hash;
        if (rank == 0 || distance.relativeError > tensor.distance.relativeError) {
            std::tie(tensor.a.fingerprint, tensor.b.fingerprint, tensor.distance) = std::tie(a, b, distance);
        }
    }
}

/// A tensor without a batch axis, such as a loss or a position table, is recorded once per shard. Uses the closest of
/// its mean over shards, its mean over ranks, and its sum.
void measureRepeated(TensorComparison& tensor, int rankCountA, int rankCountB)
{
    const Fingerprint sumA = tensor.a.fingerprint;
    const Fingerprint sumB = tensor.b.fingerprint;
    const std::array<std::pair<float, float>, 3> divisors{
        {{tensor.a.records.size(), tensor.b.records.size()}, {rankCountA, rankCountB}, {1, 1}}};
    for (const auto& [divisorA, divisorB] : divisors) {
        Fingerprint a = sumA;
        Fingerprint b = sumB;
        divideFingerprint(a, divisorA);
        divideFingerprint(b, divisorB);
        const Distance distance = compareFingerprints(tensor, a, b, SketchSet::SumOnly);
        if (&divisorA == &divisors.front().first || distance.relativeError < tensor.distance.relativeError) {
            std::tie(tensor.a.fingerprint, tensor.b.fingerprint, tensor.distance) = std::tie(a, b, distance);
        }
    }
}

/// An input gradient is complete only with its last contribution, which may follow those of the module's submodules.
void moveSumsToLastContribution(std::vector<TensorComparison>& tensors)
{
    const auto getPosition = [](const TensorComparison& tensor) {
        const std::vector<const TensorRecord*>& records = tensor.b.records;
        const auto isInFirstShard = [&](const TensorRecord* record) {
            return record->rank == records.front()->rank && record->passIndex == records.front()->passIndex;
        };
        return tensor.getRole() == TensorRole::GradInput ? *(std::ranges::find_if_not(records, isInFirstShard) - 1)
                                                         : records.front();
    };
    const auto tensorsOfB = std::ranges::subrange(
        tensors.begin(), std::ranges::find(tensors, nullptr, [](const auto& tensor) { return tensor.b.info; }));
    if (!std::ranges::is_sorted(tensorsOfB, {}, getPosition)) {
        std::ranges::sort(tensorsOfB, {}, getPosition);
    }
}

} // namespace

Fingerprint getRankFingerprint(const Side& side, int rank)
{
    return side.info && isReplicated(side.info->site) ? readReplica(side, rank) : sumShards(side, rank);
}

bool isReplicated(const TraceSite& site)
{
    return site.role == TensorRole::Weight || site.role == TensorRole::Buffer || site.phase == Phase::Gradient;
}

TracePair::TracePair(const Trace& a, const Trace& b, const ModulePairs& modulePairs)
    : m_a(a), m_b(b), m_siteMap(matchSites(a, b, modulePairs)), m_tensors(getSiteCount())
{
    std::ranges::set_intersection(listFullTraceSteps(a), listFullTraceSteps(b), std::back_inserter(m_fullTraceSteps));
    for (const int side : {0, 1}) {
        indexTensors(side);
        std::vector<std::uint8_t>& flags = m_persistentFlags.at(side);
        flags.resize(getSiteCount());
        for (const TensorRecord& record : (side == 0 ? a : b).tensorRecords) {
            flags[side == 0 ? record.siteIndex : mapSiteOfB(record.siteIndex)] |=
                record.flags & (TensorRecord::UsesRng | TensorRecord::NonSmooth);
        }
    }
}

/// A tensor is identified by the index of its first site, which is A's if both runs have it.
void TracePair::indexTensors(int side)
{
    const std::vector<SiteInfo>& sites = (side == 0 ? m_a : m_b).sites;
    std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> tensors;
    m_hasTensor.at(side).resize(getSiteCount());
    for (const bool matchedPass : {true, false}) {
        for (std::uint32_t index = 0; index < sites.size(); ++index) {
            const TraceSite& site = sites[index].site;
            const std::uint32_t siteIndex = side == 0 ? index : mapSiteOfB(index);
            const bool isMatched = side == 1 && siteIndex < m_a.sites.size();
            if (isMatched == matchedPass && !isTextRole(site.role)) {
                m_tensors[siteIndex] =
                    tensors.try_emplace({site.module, site.slot}, isMatched ? m_tensors[siteIndex] : siteIndex)
                        .first->second;
                m_hasTensor.at(side)[m_tensors[siteIndex]] = true;
            }
        }
    }
}

bool TracePair::hasSameRngSites() const
{
    return std::ranges::equal(m_persistentFlags[0], m_persistentFlags[1],
                              [](int a, int b) { return !((a ^ b) & TensorRecord::UsesRng); });
}

void TracePair::measureDistance(TensorComparison& tensor, double backwardRatio, bool sameOrder) const
{
    Side& a = tensor.a;
    Side& b = tensor.b;
    const ElementOrder order = m_siteMap.sites[tensor.siteIndex].order;
    tensor.isNormOnly = order == ElementOrder::Unknown;
    if (isReplicated(tensor.getSiteInfo().site)) {
        if (m_siteMap.sites[tensor.siteIndex].fusedIndex) {
            a.width = b.width = std::max(a.records.front()->width, b.records.front()->width);
        }
        tensor.isComparable = a.width == b.width || tensor.getPhase() == Phase::Gradient;
        measureReplicated(tensor, m_a.rankCount, m_b.rankCount);
        return;
    }
    a.fingerprint = sumShards(a);
    b.fingerprint = sumShards(b);
    tensor.isBitIdentical = a.fingerprint.hash == b.fingerprint.hash && a.rowCount == b.rowCount;
    const bool isBackward = tensor.getPhase() == Phase::Backward;
    const bool hasSameElementCount = a.width >= 0 && a.rowCount * a.width == b.rowCount * b.width;
    // Two implementations may give one tensor other shapes, such as [1, T] and [T], and thus other sketches.
    if (!isSameImplementation() && hasSameElementCount && a.width != b.width &&
        a.fingerprint.hash == b.fingerprint.hash) {
        tensor.isBitIdentical = tensor.isNormOnly = true;
    }
    if (isBackward) {
        // DDP averages over ranks, so each rank's gradients have the scale of the whole batch's.
        divideFingerprint(a.fingerprint, static_cast<float>(m_a.rankCount));
        divideFingerprint(b.fingerprint, static_cast<float>(m_b.rankCount * backwardRatio));
    }
    const bool sameShardShape = a.records.front()->rowCount == b.records.front()->rowCount;
    const bool isReshaped = tensor.isNormOnly && hasSameElementCount;
    tensor.isComparable = tensor.isBitIdentical || isReshaped ||
                          (a.width == b.width && a.width >= 0 && (a.rowCount == b.rowCount || sameShardShape));
    if (!tensor.isComparable || (tensor.isBitIdentical && a.fingerprint.norm == b.fingerprint.norm)) {
        return;
    }
    if (a.rowCount == b.rowCount || isReshaped) {
        // The gradient contributions to one tensor may be split differently, so only their sum is comparable.
        const bool isSummed =
            tensor.getRole() == TensorRole::Gradient ||
            (tensor.getRole() == TensorRole::GradInput && (!sameOrder || a.records.size() != b.records.size()));
        const bool hasSameRowOrder = sameOrder && order == ElementOrder::Same && tensor.getPhase() != Phase::Eval;
        const SketchSet sketchSet = isSummed          ? SketchSet::SumOnly
                                    : hasSameRowOrder ? SketchSet::WithOrder
                                                      : SketchSet::WithAbsolute;
        tensor.distance = compareFingerprints(tensor, a.fingerprint, b.fingerprint, sketchSet);
    } else if (isBackward) {
        if (tensor.getRole() != TensorRole::Gradient) {
            estimateNormOfSum(a.rowCount > b.rowCount ? a : b, a.rowCount > b.rowCount ? b : a);
        }
        tensor.distance = compareFingerprints(tensor, a.fingerprint, b.fingerprint, SketchSet::SumOnly);
    } else {
        measureRepeated(tensor, m_a.rankCount, m_b.rankCount);
    }
}

StepTensors TracePair::readStep(std::int64_t step, double backwardRatio, std::optional<Phase> phaseFilter) const
{
    const std::array records{m_a.getTensorRecords(step), m_b.getTensorRecords(step)};
    const StepLayout layoutA(m_a, records[0]);
    const StepLayout layoutB(m_b, records[1]);
    StepTensors result{.sameSharding = m_a.rankCount == m_b.rankCount && layoutA.passCount == layoutB.passCount};
    // The same samples in a different order are the same batch, but only order-independent sums are comparable.
    const bool sameOrder = result.sameSharding && getSampleOrderHash(m_a, step) == getSampleOrderHash(m_b, step);
    std::vector<TensorComparison>& tensors = result.tensors;
    std::unordered_map<std::uint64_t, std::size_t> tensorIndices(records[1].size());
    for (const int side : {1, 0}) {
        for (const TensorRecord& record : records.at(side)) {
            const SiteInfo& info = (side == 0 ? m_a : m_b).sites[record.siteIndex];
            // Optimizer state and recomputations explain a divergence, but do not locate one.
            if ((phaseFilter && info.site.phase != *phaseFilter) || info.site.role > TensorRole::Option) {
                continue;
            }
            const std::uint32_t ownSite = side == 0 ? record.siteIndex : mapSiteOfB(record.siteIndex);
            const std::optional<std::uint32_t> fusedIndex = m_siteMap.sites[ownSite].fusedIndex;
            const std::uint32_t site = fusedIndex ? m_siteMap.fusedSites[*fusedIndex].siteIndex : ownSite;
            const std::uint16_t updateIndex =
                layoutA.updateCount == layoutB.updateCount && info.site.phase != Phase::Eval ? record.updateIndex : 0;
            const std::uint32_t passIndex =
                sameOrder && !isReplicated(info.site) && info.site.phase != Phase::Eval ? record.passIndex : 0;
            const auto [entry, isNew] =
                tensorIndices.try_emplace(std::uint64_t{site} << 32 | passIndex << 16 | updateIndex, tensors.size());
            if (isNew) {
                tensors.push_back({site, getModuleIndex(site), m_tensors[site], updateIndex});
            }
            Side& tensorSide = side == 0 ? tensors[entry->second].a : tensors[entry->second].b;
            tensorSide.info = fusedIndex ? &m_siteMap.fusedSites[*fusedIndex].infos.at(side) : &info;
            tensorSide.flags = m_persistentFlags.at(side)[site];
            tensorSide.records.push_back(&record);
        }
    }
    moveSumsToLastContribution(tensors);
    std::erase_if(tensors, [&](const TensorComparison& tensor) {
        if (tensor.a.info && tensor.b.info) {
            // The norm of a sum over passes or ranks is not known, and the sketches of a reordered gradient are
            // unrelated.
            return m_siteMap.sites[tensor.siteIndex].order == ElementOrder::Unknown &&
                   tensor.getPhase() == Phase::Backward &&
                   (!sameOrder || tensor.a.records.size() != tensor.b.records.size()) &&
                   (tensor.getRole() == TensorRole::Gradient || tensor.getRole() == TensorRole::GradInput);
        }
        const bool isFrozen = tensor.getPhase() == Phase::Gradient && m_hasTensor[0][tensor.tensorIndex] &&
                              m_hasTensor[1][tensor.tensorIndex];
        return !isFrozen;
    });
    for (TensorComparison& tensor : tensors) {
        computeShapeAndFlags(tensor.a);
        computeShapeAndFlags(tensor.b);
        measureDistance(tensor, backwardRatio, sameOrder);
    }
    return result;
}

bool TracePair::areSummariesComparable(Phase phase, const StepTensors& firstStepTensors) const
{
    const Phase referencePhase = phase == Phase::Eval ? Phase::Forward : phase;
    double maxError = 1e-6;
    for (const TensorComparison& tensor : firstStepTensors.tensors) {
        maxError = std::max(maxError, tensor.getPhase() == referencePhase ? tensor.distance.relativeError : 0);
    }
    return computeRelativeDistance(m_a.steps[0].getPhase(referencePhase), m_b.steps[0].getPhase(referencePhase)) <=
           10 * maxError;
}

std::vector<double> TracePair::computeRankDistances(const TensorComparison& tensor) const
{
    const bool isReplica = isReplicated(tensor.getSiteInfo().site);
    std::vector<double> distances;
    for (int rank = 0; rank < std::max(m_a.rankCount, m_b.rankCount) && (isReplica || m_a.rankCount == m_b.rankCount);
         ++rank) {
        const auto [a, b] = isReplica ? getReplicaFingerprints(tensor, rank, m_a.rankCount, m_b.rankCount)
                                      : std::pair(sumShards(tensor.a, rank), sumShards(tensor.b, rank));
        const bool sameShards = !isReplica && tensor.a.records.size() == tensor.b.records.size() &&
                                m_siteMap.sites[tensor.siteIndex].order == ElementOrder::Same;
        distances.push_back(
            compareFingerprints(tensor, a, b, sameShards ? SketchSet::WithOrder : SketchSet::SumOnly).relativeError);
    }
    return distances;
}

TracePair::OneSidedProducer TracePair::findOneSidedProducer(const TensorComparison& tensor) const
{
    // Between two implementations, a module of one run usually corresponds to code in the other run's caller.
    if (!isSameImplementation() ||
        (tensor.getRole() != TensorRole::Input && tensor.getRole() != TensorRole::GradOutput)) {
        return {};
    }
    const TensorRole producerRole = tensor.getRole() == TensorRole::Input ? TensorRole::Output : TensorRole::GradInput;
    for (const bool isInB : {true, false}) {
        const Trace& trace = isInB ? m_b : m_a;
        const Side& side = isInB ? tensor.b : tensor.a;
        const Side& otherSide = isInB ? tensor.a : tensor.b;
        for (const TensorRecord& record : trace.getTensorRecords(side.records.front()->step)) {
            const SiteInfo& info = trace.sites[record.siteIndex];
            const auto hasSameHash = [&](const TensorRecord* otherRecord) {
                return otherRecord->fingerprint.hash == record.fingerprint.hash;
            };
            const auto isSameSite = [&](const TensorRecord& otherRecord) {
                return isInB ? otherRecord.siteIndex == mapSiteOfB(record.siteIndex)
                             : mapSiteOfB(otherRecord.siteIndex) == record.siteIndex;
            };
            if (info.site.role == producerRole && info.site.phase == tensor.getPhase() &&
                std::ranges::any_of(side.records, hasSameHash) &&
                std::ranges::none_of(otherSide.records, hasSameHash) &&
                std::ranges::none_of((isInB ? m_a : m_b).getTensorRecords(record.step), isSameSite) &&
                !passesTensorThrough(trace, record, tensor.getRole())) {
                const auto isOnOtherRank = [&](const TensorRecord& otherRecord) {
                    return otherRecord.siteIndex == record.siteIndex && otherRecord.rank != record.rank;
                };
                const bool isSingleRank =
                    trace.rankCount > 1 && std::ranges::none_of(trace.getTensorRecords(record.step), isOnOtherRank);
                return {&record, &info, isSingleRank ? std::optional<int>(record.rank) : std::nullopt};
            }
        }
    }
    return {};
}

std::optional<std::string> TracePair::findProducerModule(const TensorComparison& tensor) const
{
    const SiteInfo& info = tensor.getSiteInfo();
    if (info.className.empty() || tensor.getPhase() == Phase::Data) {
        return std::nullopt;
    }
    if (tensor.getRole() != TensorRole::Input && tensor.getRole() != TensorRole::GradOutput) {
        return info.site.module;
    }
    if (const SiteInfo* producer = findOneSidedProducer(tensor).info) {
        return producer->site.module;
    }
    return info.hasCaller ? std::optional(info.caller) : std::nullopt;
}

} // namespace rundiff::tracing

// Summing the ranks' shards, including the cases in which a sum would be wrong.
#include "core/fingerprint/cpu.h"
#include "core/journal/replicamerge.h"
#include "tests/support/messages.h"

using namespace rundiff;

namespace {

constexpr std::array<float, 5> globalValues{1, -2, 3, 0.5, 7};

TraceSite makeWeightSite()
{
    return {Phase::Update, TensorRole::Weight, "linear", "weight"};
}

TraceSite makeOutputSite()
{
    return {Phase::Forward, TensorRole::Output, "linear", "0"};
}

Fingerprint fingerprintValues(std::span<const float> values, std::optional<ShardPosition> shard = {})
{
    const std::int64_t size = std::ssize(values);
    const std::int64_t stride = 1;
    return fingerprint::CpuFingerprinter().computeFingerprint(
        {.data = values.data(), .sizes = {&size, 1}, .strides = {&stride, 1}, .shard = shard});
}

/// Ranks with one step each.
class RankFixture {
public:
    std::vector<Message> omissions;

    explicit RankFixture(std::size_t rankCount) : m_traces(rankCount, Trace{.steps = {{}}}), m_summaries(rankCount) {}

    Trace& getTrace(std::size_t rank) { return m_traces.at(rank); }

    /// The group has two ranks.
    void addShard(std::size_t rank, const TraceSite& site, std::span<const float> values, std::int64_t firstIndex,
                  std::uint32_t groupKey = 1)
    {
        const ShardPosition position{firstIndex, std::ssize(values), std::ssize(globalValues)};
        TensorRecord& record = addRecord(rank, site, fingerprintValues(values, position));
        journal::setShardGroup(record, {groupKey, 2});
        journal::addToShardSummaries(m_summaries.at(rank), site.phase, record);
    }

    void addBothShards(std::size_t firstRank, const TraceSite& site, std::span<const float> values)
    {
        addShard(firstRank, site, values.first(2), 0, firstRank + 1);
        addShard(firstRank + 1, site, values.subspan(2), 2, firstRank + 1);
    }

    TensorRecord& addRecord(std::size_t rank, const TraceSite& site, const Fingerprint& fingerprint)
    {
        Trace& trace = m_traces.at(rank);
        trace.sites.push_back({site});
        return trace.tensorRecords.emplace_back(
            TensorRecord{.siteIndex = static_cast<std::uint32_t>(trace.sites.size() - 1), .fingerprint = fingerprint});
    }

    std::vector<Trace> mergeRanks()
    {
        std::vector<ShardedTrace> ranks(m_traces.size());
        for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
            ranks[rank] = {m_traces[rank], m_summaries[rank]};
        }
        return mergeShardedRanks(std::move(ranks), omissions);
    }

private:
    std::vector<Trace> m_traces;
    std::vector<std::vector<journal::ShardSummary>> m_summaries;
};

} // namespace

class ShardMergeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachGroupGetsItsGlobalFingerprint()
    {
        const std::array<float, 5> otherValues{1, -2, 3, 0.5, 8};
        RankFixture ranks(4);
        ranks.addBothShards(0, makeWeightSite(), globalValues);
        ranks.addBothShards(2, makeWeightSite(), otherValues);
        const std::vector<Trace> traces = ranks.mergeRanks();
        QCOMPARE(traces.size(), 4U);
        for (std::size_t rank = 0; rank < traces.size(); ++rank) {
            const Fingerprint expected = fingerprintValues(rank < 2 ? globalValues : otherValues);
            QCOMPARE(traces[rank].tensorRecords.at(0).fingerprint.hash, expected.hash);
            QCOMPARE(traces[rank].tensorRecords.at(0).fingerprint.sketch, expected.sketch);
            QCOMPARE(traces[rank].steps.at(0).getPhase(Phase::Update).hash, expected.hash);
            QCOMPARE(traces[rank].steps.at(0).getPhase(Phase::Update).norm, expected.norm);
        }
        QVERIFY(ranks.omissions.empty());
    }

    void missingShardRemovesRecordAndSummary()
    {
        RankFixture ranks(2);
        ranks.addShard(0, makeWeightSite(), std::span(globalValues).first(2), 0);
        ranks.addRecord(1, makeOutputSite(), {});
        const Trace trace = ranks.mergeRanks().at(0);
        QVERIFY(trace.tensorRecords.empty());
        QCOMPARE(trace.steps.at(0).getPhase(Phase::Update).hash, 0U);
        QCOMPARE(ranks.omissions.at(0).id, "import.sharded_parameters_incomplete");
    }

    void tensorParallelRanksCountAsOneAndKeepSynchronizationFlags()
    {
        RankFixture ranks(2);
        ranks.addBothShards(0, makeOutputSite(), globalValues);
        ranks.getTrace(1).steps[0].getPhase(Phase::Update).hash = 1;
        const std::vector<Trace> traces = ranks.mergeRanks();
        QCOMPARE(traces.size(), 1U);
        QCOMPARE(traces[0].tensorRecords.at(0).fingerprint.hash, fingerprintValues(globalValues).hash);
        QCOMPARE(traces[0].steps.at(0).flags, StepSummary::WeightsOutOfSync);
    }

    void ranksWithDifferentBatchesStaySeparate()
    {
        RankFixture ranks(2);
        ranks.addBothShards(0, makeOutputSite(), globalValues);
        ranks.getTrace(1).steps[0].getPhase(Phase::Data).hash = 1;
        const std::vector<Trace> traces = ranks.mergeRanks();
        QCOMPARE(traces.size(), 2U);
        QVERIFY(traces[0].tensorRecords.empty());
    }

    void activationWithWronglyInferredLayoutIsRemoved()
    {
        RankFixture ranks(2);
        const std::span<const float> values = globalValues;
        ranks.addShard(0, makeOutputSite(), values.first(2), 0);
        ranks.addShard(1, makeOutputSite(), values.first(2), 2);
        const TraceSite inputSite{Phase::Forward, TensorRole::Input, "linear", "0"};
        ranks.addRecord(0, inputSite, fingerprintValues(values.first(2)));
        ranks.addRecord(1, inputSite, fingerprintValues(values.last(2)));
        const Trace trace = ranks.mergeRanks().at(0);
        QVERIFY(trace.tensorRecords.empty());
        QCOMPARE(trace.steps.at(0).getPhase(Phase::Forward).hash, 0U);
        QCOMPARE(ranks.omissions.at(0).id, "import.sharded_activations_untraced");
    }
};

QTEST_GUILESS_MAIN(ShardMergeTest)
#include "shardmerge_test.moc"

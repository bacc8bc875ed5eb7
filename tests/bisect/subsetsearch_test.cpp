// The search for a minimal failing subset.
#include "core/bisect/subsetsearch.h"
#include "tests/support/fixtures.h"

#include <algorithm>
#include <set>

using namespace rundiff;

class SubsetSearchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void searchFindsEverySubsetOfEightCandidates()
    {
        constexpr std::size_t count = 8;
        for (unsigned bits = 1; bits < 1U << count; ++bits) {
            Subset causes;
            for (std::size_t index = 0; index < count; ++index) {
                if (bits >> index & 1) {
                    causes.push_back(index);
                }
            }
            std::set<Subset> testedSubsets;
            const auto minimalSubset = findMinimalFailingSubset(count, [&](const Subset& subset) {
                testedSubsets.insert(subset);
                return std::ranges::includes(subset, causes);
            });
            QCOMPARE(minimalSubset, causes);
            QVERIFY(testedSubsets.size() <= 5 * causes.size() - 1);
        }
        QCOMPARE(findMinimalFailingSubset(count, [](const Subset&) { return false; }), Subset());
    }

    void searchWithPendingTrialReturnsNoResultUntilAllHaveRun()
    {
        const Subset causes{1, 6};
        std::set<Subset> completedTrials;
        std::vector<Subset> pendingTrials;
        const auto isFailing = [&](const Subset& subset) -> std::optional<bool> {
            if (!completedTrials.contains(subset)) {
                pendingTrials.push_back(subset);
                return std::nullopt;
            }
            return std::ranges::includes(subset, causes);
        };
        std::optional<Subset> minimalSubset;
        while (!(minimalSubset = findMinimalFailingSubset(8, isFailing))) {
            QCOMPARE(pendingTrials.size(), 1);
            completedTrials.insert(pendingTrials.front());
            pendingTrials.clear();
        }
        QCOMPARE(minimalSubset, causes);
        QVERIFY(pendingTrials.empty());
    }
};

QTEST_GUILESS_MAIN(SubsetSearchTest)
#include "subsetsearch_test.moc"

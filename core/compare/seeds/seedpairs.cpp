#include "core/compare/seeds/seedpairs.h"

#include "core/compare/seeds/seedthresholds.h"

#include <algorithm>
#include <bitset>

namespace rundiff {
namespace {

using namespace seedthresholds;
using Signs = std::bitset<pairingBinCount>;

/// For each run, the signs of its second differences about its group's mean. That mean holds the trend, and the batch
/// noise too if all runs use one order. Only the leading bins are used, since a fault may change the order later.
std::vector<Signs> computeResidualSigns(const SeedTable& table)
{
    std::vector<Signs> signs(table.rows.size());
    std::vector<double> differences(table.rows.size());
    for (std::size_t bin = 0; bin < pairingBinCount; ++bin) {
        std::ranges::transform(table.rows, differences.begin(),
                               [&](const std::vector<double>& row) { return computeSecondDifference(row, bin); });
        const auto [meanA, meanB] = table.computeGroupMeans(differences);
        for (std::size_t run = 0; run < signs.size(); ++run) {
            signs[run][bin] = differences[run] > (run < table.runCountA ? meanA : meanB);
        }
    }
    return signs;
}

double computeAgreement(const Signs& a, const Signs& b)
{
    return 1 - static_cast<double>((a ^ b).count()) / pairingBinCount;
}

SeedPairs matchRuns(const SeedTable& table)
{
    const std::vector<Signs> signs = computeResidualSigns(table);
    SeedPairs pairs;
    for (const Signs& signsA : std::span(signs).first(table.runCountA)) {
        const auto getAgreement = [&](const Signs& otherSigns) { return computeAgreement(signsA, otherSigns); };
        const std::span signsB = std::span(signs).subspan(table.runCountA);
        const std::size_t bestRun =
            table.runCountA + (std::ranges::max_element(signsB, {}, getAgreement) - signsB.begin());
        if (getAgreement(signs[bestRun]) < minPairedSignAgreement ||
            1 - getAgreement(signsA << 1) < minSignChangeRate || std::ranges::count(pairs, bestRun) > 0) {
            return {};
        }
        pairs.push_back(bestRun);
    }
    return pairs;
}

} // namespace

SeedPairs findSeedPairs(std::span<const SeedTable> tables)
{
    for (const SeedTable& table : tables) {
        if (table.runCountA == table.getRunCountB() && table.runCountA >= minPairCount &&
            table.getBinCount() >= pairingBinCount + 2) {
            if (SeedPairs pairs = matchRuns(table); !pairs.empty()) {
                return pairs;
            }
        }
    }
    return {};
}

} // namespace rundiff

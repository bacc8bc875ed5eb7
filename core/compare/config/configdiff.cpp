#include "core/compare/config/configdiff.h"

#include "core/compare/config/differenceranking.h"
#include "core/run/secrets.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff {
namespace {

void collectDifferences(DifferenceKind kind, const Properties& a, const Properties& b,
                        std::vector<Difference>& differences)
{
    if (a.empty() || b.empty()) {
        return;
    }
    std::map<std::string, Difference> valuesByKey;
    for (const auto& [key, value] : a) {
        valuesByKey[key].a = value;
    }
    for (const auto& [key, value] : b) {
        valuesByKey[key].b = value;
    }
    for (const auto& [key, values] : valuesByKey) {
        if (!isSameValue(values.a, values.b)) {
            differences.push_back({kind, key, values.a, values.b});
        }
    }
}

/// For a variable whose stored texts differ. Digests are comparable only if both were computed with the same key.
bool isKnownToDiffer(const Difference& difference, const RunInfo& a, const RunInfo& b)
{
    const auto isConcealed = [](const Value& value) { return parseVariableDigest(value) || isMasked(value); };
    if (difference.a == Value() || difference.b == Value() ||
        !(isConcealed(difference.a) || isConcealed(difference.b))) {
        return true;
    }
    const auto digestA = parseVariableDigest(getSettingOrNull(a.settings, difference.key));
    const auto digestB = parseVariableDigest(getSettingOrNull(b.settings, difference.key));
    return digestA && digestB && digestA->keyId == digestB->keyId && digestA->digest != digestB->digest;
}

} // namespace

std::vector<Difference> findDifferences(const RunInfo& a, const RunInfo& b)
{
    std::vector<Difference> differences;
    if (!a.recipe.empty() && !b.recipe.empty() && a.recipe != b.recipe) {
        differences.push_back({DifferenceKind::Setting, "recipe", a.recipe, b.recipe});
    }
    collectDifferences(DifferenceKind::Setting, revealSettings(a), revealSettings(b), differences);
    std::erase_if(differences, [&](const Difference& difference) {
        return difference.key.starts_with(environmentPrefix) && !isKnownToDiffer(difference, a, b);
    });
    collectDifferences(DifferenceKind::Package, a.packages, b.packages, differences);
    collectDifferences(DifferenceKind::Hardware, a.hardware, b.hardware, differences);
    rankDifferences(differences);
    // Private values are compared and ranked, and never shown.
    for (Difference& difference : differences) {
        if (difference.key.starts_with(environmentPrefix) && difference.kind == DifferenceKind::Setting) {
            difference.a = getSettingOrNull(a.settings, difference.key);
            difference.b = getSettingOrNull(b.settings, difference.key);
        }
    }
    return differences;
}

void storeDifferences(std::vector<Difference> rankedDifferences, Comparison& comparison)
{
    const auto firstIncidental = std::ranges::find(rankedDifferences, Relevance::Incidental, &Difference::relevance);
    comparison.incidentalDifferences.assign(firstIncidental, rankedDifferences.end());
    rankedDifferences.erase(firstIncidental, rankedDifferences.end());
    comparison.differences = std::move(rankedDifferences);
}

} // namespace rundiff

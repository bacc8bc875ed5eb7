#include "core/bisect/subsetsearch.h"

#include <numeric>

namespace rundiff {

Subset makePrefixSubset(std::size_t count)
{
    Subset subset(count);
    std::iota(subset.begin(), subset.end(), 0);
    return subset;
}

std::optional<std::size_t> findFirstFailingIndex(std::size_t candidateCount,
                                                 const std::function<std::optional<bool>(std::size_t)>& isFailing)
{
    std::size_t low = 0;
    for (std::size_t high = candidateCount - 1; low < high;) {
        const std::size_t middle = std::midpoint(low, high);
        const std::optional<bool> isMiddleFailing = isFailing(middle);
        if (!isMiddleFailing.has_value()) {
            return std::nullopt;
        }
        if (*isMiddleFailing) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

std::optional<Subset> findMinimalFailingSubset(std::size_t candidateCount,
                                               const std::function<std::optional<bool>(const Subset&)>& isFailing)
{
    Subset causes;
    const auto isPrefixFailing = [&](std::size_t lastIndex) {
        Subset subset = makePrefixSubset(lastIndex + 1);
        subset.insert(subset.end(), causes.begin(), causes.end());
        return isFailing(subset);
    };
    // The shortest failing prefix ends with a cause, and all other causes precede it.
    for (std::size_t remainingCount = candidateCount; remainingCount > 0;) {
        const std::optional<std::size_t> causeIndex = findFirstFailingIndex(remainingCount, isPrefixFailing);
        if (!causeIndex) {
            return std::nullopt;
        }
        Subset extendedCauses = causes;
        extendedCauses.insert(extendedCauses.begin(), *causeIndex);
        const std::optional<bool> areCausesSufficient = isFailing(extendedCauses);
        if (!areCausesSufficient.has_value()) {
            return std::nullopt;
        }
        if (*areCausesSufficient) {
            return extendedCauses;
        }
        const std::optional<bool> hasMoreCauses = isPrefixFailing(*causeIndex);
        if (!hasMoreCauses.has_value()) {
            return std::nullopt;
        }
        if (!*hasMoreCauses) {
            break;
        }
        causes = std::move(extendedCauses);
        remainingCount = *causeIndex;
    }
    return Subset();
}

} // namespace rundiff

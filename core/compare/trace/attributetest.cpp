#include "core/compare/trace/attributetest.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace rundiff::tracing {
namespace {

std::optional<double> parseAttributeValue(const std::string& text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Integers, booleans and strings also select kernels, chunk sizes and shards, so they are only evidence.
bool isFloatDifference(const TextDifference& difference)
{
    const std::optional<double> a = parseAttributeValue(difference.a);
    const std::optional<double> b = parseAttributeValue(difference.b);
    return a && b && (difference.a + difference.b).find_first_of(".e") != std::string::npos &&
           std::abs(*a - *b) > attributes::minRelativeDifference * std::max(std::abs(*a), std::abs(*b));
}

} // namespace

AttributeTest::AttributeTest(const TracePair& pair, const ProducerTable& producers) : m_producers(producers)
{
    std::vector<TextDifferenceInterval> intervals = listTextDifferenceIntervals(pair);
    std::map<std::uint32_t, std::size_t> valueCounts;
    for (const TextDifferenceInterval& interval : intervals) {
        ++valueCounts[interval.siteIndex];
    }
    for (TextDifferenceInterval& interval : intervals) {
        const TraceSite& site = interval.difference.site.site;
        if (site.role == TensorRole::Precision && site.slot == "autocast_cache") {
            m_candidates.push_back({std::move(interval)});
        } else if (site.role == TensorRole::Attribute && isFloatDifference(interval.difference) &&
                   valueCounts[interval.siteIndex] <= attributes::maxValueCount) {
            const Producer* producer = &producers.getOwner(interval.difference.site);
            m_candidates.push_back({std::move(interval), producer});
        }
    }
}

bool AttributeTest::isFault(std::int64_t step, const TensorComparison& tensor, double error, const InputSummary& inputs)
{
    if (m_candidates.empty() || error <= shardSummationError) {
        return false;
    }
    const Producer& producer = m_producers.getProducer(tensor);
    const auto candidate = std::ranges::find_if(m_candidates, [&](const Candidate& entry) {
        return entry.interval.difference.step <= step && step < entry.interval.endStep &&
               (entry.producer ? entry.producer == &producer : producer.hasParameters);
    });
    if (candidate == m_candidates.end()) {
        return false;
    }
    if (!m_unverifiedAttribute) {
        m_unverifiedAttribute = candidate->interval.difference;
    }
    if (!inputs.areEqual() && step >= candidate->interval.difference.step + attributes::testedStepCount) {
        return false;
    }
    // Rounding the result to its dtype turns any input error into up to one unit.
    const double inputError = inputs.areEqual() ? 0 : std::max(inputs.error, getRoundingModel(tensor.b.type).unit / 2);
    return error > attributes::minErrorRatio * inputError;
}

} // namespace rundiff::tracing

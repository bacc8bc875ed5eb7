#include "core/ingest/runmigration.h"

#include "core/run/metricrole.h"
#include "core/run/secrets.h"

#include <algorithm>
#include <bit>

namespace rundiff {

namespace {

/// The longest loss or quality metric, without its last value, which may come from a partially written record.
std::span<const double> getMainCurve(const Run& run)
{
    const auto curve = std::ranges::max_element(run.series, {}, [](const Series& series) {
        return std::pair(series.getRawPoints().size() > 1 && classifyMetric(series.name) <= MetricRole::Quality,
                         series.getRawPoints().size());
    });
    if (curve == run.series.end()) {
        return {};
    }
    const std::span<const double> values = curve->getRawPoints().values;
    return values.first(values.size() - (values.size() > 1));
}

std::uint64_t getValueBits(double value)
{
    return std::bit_cast<std::uint64_t>(value);
}

constexpr auto valueBitsMember = &std::pair<std::uint64_t, std::size_t>::first;

} // namespace

CurveIndex::CurveIndex(std::span<const Run* const> runs)
{
    for (std::size_t index = 0; index < runs.size(); ++index) {
        for (const Series& series : runs[index]->series) {
            for (const double value : series.getRawPoints().values) {
                m_values.emplace_back(getValueBits(value), index);
            }
        }
    }
    std::ranges::sort(m_values);
    m_values.erase(std::ranges::unique(m_values).begin(), m_values.end());
}

bool CurveIndex::contains(const Run& storedRun) const
{
    const std::span<const double> curve = getMainCurve(storedRun);
    return !curve.empty() && std::ranges::all_of(curve, [&](double value) {
        return std::ranges::binary_search(m_values, getValueBits(value), {}, valueBitsMember);
    });
}

std::optional<std::size_t> CurveIndex::findRun(const Run& storedRun) const
{
    const std::span<const double> curve = getMainCurve(storedRun);
    if (curve.empty()) {
        return std::nullopt;
    }
    for (const auto& candidate : std::ranges::equal_range(m_values, getValueBits(curve.back()), {}, valueBitsMember)) {
        if (std::ranges::all_of(curve, [&](double value) {
                return std::ranges::binary_search(m_values, std::pair(getValueBits(value), candidate.second));
            })) {
            return candidate.second;
        }
    }
    return std::nullopt;
}

bool hasCustomName(const RunInfo& info)
{
    std::string_view firstComponent = std::string_view(info.name).substr(0, info.name.find('/'));
    // Strips the "-N" suffix that makes a duplicate name unique.
    if (const std::size_t dashIndex = firstComponent.find_last_not_of("0123456789");
        dashIndex < firstComponent.size() && dashIndex > 0 && firstComponent[dashIndex] == '-') {
        firstComponent = firstComponent.substr(0, dashIndex);
    }
    return info.source.find('/' + std::string(firstComponent)) == std::string::npos;
}

void mergeAnnotations(Annotations& annotations, const Annotations& storedAnnotations)
{
    if (annotations.notes.find(storedAnnotations.notes) == std::string::npos) {
        annotations.notes += (annotations.notes.empty() ? "" : "\n") + storedAnnotations.notes;
    }
    annotations.color = annotations.color.empty() ? storedAnnotations.color : annotations.color;
    annotations.group = annotations.group ? annotations.group : storedAnnotations.group;
}

void inferAttachedKeys(RunInfo& storedInfo, const RunInfo& newInfo)
{
    for (const auto member : {&RunInfo::settings, &RunInfo::packages, &RunInfo::hardware}) {
        for (const auto& [key, value] : newInfo.*member) {
            const auto storedProperty = (storedInfo.*member).find(key);
            // A value that is now masked must not be restored.
            if (storedProperty != (storedInfo.*member).end() && !isSameValue(storedProperty->second, value) &&
                toString(value).find(secretMask) == std::string::npos) {
                storedInfo.attachedKeys.push_back(key);
            }
        }
    }
}

} // namespace rundiff

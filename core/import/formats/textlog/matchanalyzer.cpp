#include "core/import/formats/textlog/matchanalyzer.h"

#include "core/import/formats/textlog/keyvaluescanner.h"
#include "core/import/formats/textlog/linecleanup.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/stringutils.h"
#include "core/import/limits.h"
#include "core/import/metadata/runmetadata.h"
#include "core/import/metadata/yamlsettings.h"

namespace rundiff {
namespace {

using GroupRole = LinePattern::GroupRole;

constexpr std::size_t maxPairNameLength = 128;

class MatchAnalyzer {
public:
    MatchAnalyzer(const LinePattern& pattern, std::span<const std::string_view> matches)
        : m_pattern(pattern), m_matches(matches)
    {
    }

    LineAnalysis analyze(std::string_view line, std::span<const std::string_view> tokens, Properties& settings)
    {
        LineFormat& format = m_result.format;
        format.pattern = &m_pattern;
        format.label = m_pattern.label;
        format.trial = getName(GroupRole::Trial);
        format.section = getName(GroupRole::Section);
        format.isProgressBar = findProgressBar(line).has_value();
        format.hasMeans = m_pattern.usesMeans;
        const std::string split =
            getGroup(GroupRole::Split).empty() ? mapName(m_pattern.split) : getName(GroupRole::Split);
        format.split = findSplit(split);
        for (const std::string& component : {getName(GroupRole::Model), split}) {
            m_prefix += component.empty() ? "" : component + '/';
        }
        readCounters();
        for (const LinePattern::Group& group : m_pattern.getGroups()) {
            if (group.role == GroupRole::Metric) {
                addMetric(group.name, trimWhitespace(m_matches[group.index]));
            }
        }
        readValue(settings);
        const std::string_view text =
            m_pattern.hasTrailingPairs ? std::string_view(m_matches[0].end(), line.end()) : getGroup(GroupRole::Pairs);
        for (const KeyValuePair& pair : scanPairs(text, tokens)) {
            if (pair.name.size() <= maxPairNameLength) {
                m_result.nameSpans.push_back(pair.name);
                addMetric(pair.name, m_pattern.usesMeans && !pair.mean.empty() ? pair.mean : pair.number,
                          isIntegerToken(pair.total) ? pair.total : "");
            }
        }
        m_result.finalizeMetrics();
        if (m_pattern.stepMode == LinePattern::StepMode::Lines) {
            format.isEvaluation = !format.metrics.empty() && format.metrics.front().name != "loss";
        }
        return std::move(m_result);
    }

private:
    std::string_view getGroup(GroupRole role) const
    {
        const auto group = std::ranges::find(m_pattern.getGroups(), role, &LinePattern::Group::role);
        return group == m_pattern.getGroups().end() ? std::string_view() : trimWhitespace(m_matches[group->index]);
    }

    std::string mapName(std::string_view name) const
    {
        const auto it = m_pattern.renamedMetrics.find(name);
        return it == m_pattern.renamedMetrics.end() ? std::string(name) : it->second;
    }

    std::string getName(GroupRole role)
    {
        m_result.nameSpans.push_back(getGroup(role));
        return mapName(getGroup(role));
    }

    void addMetric(std::string_view name, std::string_view number, std::string_view denominator = {})
    {
        if (const std::string mappedName = mapName(name); !mappedName.empty() && !number.empty()) {
            m_result.addMetric(m_prefix + mappedName, number, denominator);
        }
    }

    void readCounters()
    {
        LineFormat& format = m_result.format;
        std::vector<std::string_view>& fields = m_result.fields;
        const bool isBatch = getGroup(GroupRole::Step).empty();
        fields[CountField] = getGroup(isBatch ? GroupRole::Batch : GroupRole::Step);
        fields[TotalField] = getGroup(GroupRole::Batches);
        fields[EpochField] = getGroup(GroupRole::Epoch);
        fields[RankField] = getGroup(GroupRole::Rank);
        if (!fields[CountField].empty()) {
            format.counterType = isBatch ? CounterType::Batch : CounterType::Step;
            format.counterName = isBatch ? "batch" : "step";
        }
        format.epochName = fields[EpochField].empty() ? "" : "epoch";
    }

    void readValue(Properties& settings)
    {
        const std::string_view value = getGroup(GroupRole::Value);
        if (!getGroup(GroupRole::Name).empty()) {
            m_result.nameSpans.push_back(getGroup(GroupRole::Name));
            addMetric(getGroup(GroupRole::Name), value);
        } else if (getGroup(GroupRole::Setting).empty()) {
            addMetric("value", value);
        } else if (settings.size() < limits::maxColumnCount) {
            settings.emplace(getName(GroupRole::Setting), parsePythonValue(value));
        }
        if (!getGroup(GroupRole::Arguments).empty() && settings.size() < limits::maxColumnCount) {
            settings.merge(parseNamespaceArguments(getGroup(GroupRole::Arguments)));
        }
    }

    const LinePattern& m_pattern;
    std::span<const std::string_view> m_matches;
    std::string m_prefix;
    LineAnalysis m_result;
};

} // namespace

LineAnalysis analyzeMatch(const LinePattern& pattern, std::string_view line, std::span<const std::string_view> matches,
                          std::span<const std::string_view> tokens, Properties& settings)
{
    return MatchAnalyzer(pattern, matches).analyze(line, tokens, settings);
}

} // namespace rundiff

#include "core/compare/align/metricmatching.h"

#include "core/base/stringmatch.h"
#include "core/settings/aliases.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

using Tokens = std::vector<std::string>;
using NameSet = std::set<std::string>;

/// The tokens of `name`, with aliases replaced by their canonical token. The data split is moved to the front, since
/// loggers put it first (train/loss) or last (Loss/train).
Tokens getCanonicalTokens(const std::string& name)
{
    Tokens tokens;
    for (const std::string& token : tokenizeName(name)) {
        if (const std::optional<DataSplit> split = parseDataSplit(token)) {
            tokens.emplace_back(getDataSplitName(*split));
        } else if (!tokens.empty() && isOneOf(tokens.back() + ' ' + token, getAliases(SettingKind::LearningRate))) {
            tokens.back() = getAliases(SettingKind::LearningRate).front();
        } else {
            tokens.push_back(token == "acc" ? "accuracy" : token);
        }
    }
    std::ranges::stable_partition(tokens, [](const std::string& token) { return parseDataSplit(token).has_value(); });
    return tokens;
}

/// By convention, a metric without a data split in its name is a training metric.
Tokens getTokensWithoutTrain(const std::string& name)
{
    Tokens tokens = getCanonicalTokens(name);
    std::erase(tokens, getDataSplitName(DataSplit::Train));
    return tokens;
}

std::map<Tokens, std::vector<std::string>> groupByTokens(const std::vector<std::string>& names,
                                                         Tokens (*getTokens)(const std::string&))
{
    std::map<Tokens, std::vector<std::string>> groups;
    for (const std::string& name : names) {
        groups[getTokens(name)].push_back(name);
    }
    return groups;
}

} // namespace

std::vector<std::vector<std::size_t>> findTrainingCounterparts(const std::vector<std::string>& names)
{
    std::map<Tokens, std::vector<std::size_t>> indicesByTokens;
    for (std::size_t index = 0; index < names.size(); ++index) {
        indicesByTokens[getTokensWithoutTrain(names[index])].push_back(index);
    }
    std::vector<std::vector<std::size_t>> counterparts(names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        const Tokens tokens = getCanonicalTokens(names[index]);
        if (!tokens.empty() && isHeldOutSplit(tokens.front())) {
            counterparts[index] = indicesByTokens[Tokens(tokens.begin() + 1, tokens.end())];
        }
    }
    return counterparts;
}

MetricPairs matchMetrics(const std::vector<std::string>& a, const std::vector<std::string>& b,
                         const MetricPairs& explicitPairs)
{
    MetricPairs pairs;
    NameSet unpairedA(a.begin(), a.end());
    NameSet unpairedB(b.begin(), b.end());
    const auto addPair = [&](const std::string& nameA, const std::string& nameB) {
        if (unpairedA.contains(nameA) && unpairedB.erase(nameB) > 0) {
            unpairedA.erase(nameA);
            pairs.emplace(nameA, nameB);
        }
    };
    for (const auto& [nameA, nameB] : explicitPairs) {
        addPair(nameA, nameB);
    }
    for (const std::string& name : a) {
        addPair(name, name);
    }
    for (const auto getTokens : {getCanonicalTokens, getTokensWithoutTrain}) {
        if (unpairedA.empty() || unpairedB.empty()) {
            break;
        }
        const auto groupsB = groupByTokens(b, getTokens);
        for (const auto& [tokens, names] : groupByTokens(a, getTokens)) {
            const auto match = groupsB.find(tokens);
            if (!tokens.empty() && names.size() == 1 && match != groupsB.end() && match->second.size() == 1) {
                addPair(names.front(), match->second.front());
            }
        }
    }
    return pairs;
}

} // namespace rundiff

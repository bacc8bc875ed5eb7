#include "core/plot/seedgroups.h"

#include "core/base/stringmatch.h"
#include "core/settings/settingnames.h"

#include <QRegularExpression>

#include <algorithm>
#include <filesystem>
#include <set>

namespace rundiff {
namespace {

constexpr std::string_view nameSeparators = " _-/,.";

bool isSeparator(char c)
{
    return nameSeparators.find(c) != std::string_view::npos;
}

struct GroupCandidate {
    const RunInfo* run = nullptr;
    /// The name without the seed.
    std::string stem;
    std::string seed;
    /// Equal for the runs of one group.
    std::string groupKey;
};

GroupCandidate makeGroupCandidate(const RunInfo& run)
{
    static const QRegularExpression seedPattern("(^|[ _/,.-]+)(seed|fold)[ _=-]?([0-9]+)(?![0-9a-z])",
                                                QRegularExpression::CaseInsensitiveOption);
    GroupCandidate candidate{.run = &run, .stem = run.name, .groupKey = run.recipe};
    std::string nameSeed;
    // Latin-1 maps each byte to one character, so match offsets are byte offsets and invalid UTF-8 is preserved.
    if (const auto match = seedPattern.match(QString::fromLatin1(run.name)); match.hasMatch()) {
        nameSeed = match.captured(3).toStdString();
        candidate.stem.erase(match.capturedStart(), match.capturedLength());
        candidate.stem.erase(0, candidate.stem.find_first_not_of(nameSeparators));
    }
    for (const auto& [key, value] : run.settings) {
        const std::vector<std::string> tokens = tokenizeName(key);
        const bool isNumber = std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
        if (isNumber && !tokens.empty() &&
            (tokens.back() == setting::seed || tokens.back() == "fold" || key == "seed_everything")) {
            candidate.seed += toString(value) + ' ';
        } else {
            // Settings such as the output directory may contain the seed.
            const QByteArray valueWithoutSeed = QString::fromLatin1(toString(value)).remove(seedPattern).toLatin1();
            candidate.groupKey.append("\n").append(key).append("=").append(valueWithoutSeed.toStdString());
        }
    }
    for (const auto& [name, version] : run.packages) {
        candidate.groupKey += '\n' + name + '=' + toString(version);
    }
    // A recipe's settings are complete. For other runs, the name or directory may encode further settings.
    if (run.recipe.empty()) {
        candidate.groupKey +=
            '\n' + (nameSeed.empty() ? std::filesystem::path(run.source).parent_path().string() : candidate.stem);
        candidate.seed += nameSeed;
    }
    return candidate;
}

std::size_t findCommonPrefixLength(const std::vector<std::string>& names)
{
    std::size_t length = names.front().size();
    for (const std::string& name : names) {
        const auto mismatch = std::ranges::mismatch(name, names.front()).in1;
        length = std::min<std::size_t>(length, mismatch - name.begin());
    }
    // Remove only whole tokens, and leave each name more than a number.
    const auto retainsToken = [&](const std::string& name) {
        return name.find_first_not_of("0123456789", length) != std::string::npos;
    };
    while (length > 0 && !(isSeparator(names.front()[length - 1]) && std::ranges::all_of(names, retainsToken))) {
        --length;
    }
    return length;
}

} // namespace

SeedGroups detectSeedGroups(std::span<const RunInfo* const> runs)
{
    SeedGroups groups;
    std::map<std::string, std::vector<GroupCandidate>> candidatesByKey;
    for (const RunInfo* run : runs) {
        if (const auto& userGroup = run->annotations.group) {
            if (!userGroup->empty()) {
                groups[run->id] = *userGroup;
            }
        } else if (GroupCandidate candidate = makeGroupCandidate(*run); !candidate.seed.empty()) {
            std::vector<GroupCandidate>& groupMembers = candidatesByKey[candidate.groupKey];
            // A second run with the same seed is a reproducibility check, not another sample.
            if (std::ranges::find(groupMembers, candidate.seed, &GroupCandidate::seed) == groupMembers.end()) {
                groupMembers.push_back(std::move(candidate));
            }
        }
    }
    std::set<std::string> usedNames;
    for (const auto& [groupKey, members] : candidatesByKey) {
        if (members.size() < 2) {
            continue;
        }
        const GroupCandidate& firstMember = members.front();
        std::string name = firstMember.stem.empty() ? firstMember.run->name : firstMember.stem;
        if (!usedNames.insert(name).second) {
            name = firstMember.run->name;
        }
        for (const GroupCandidate& member : members) {
            groups[member.run->id] = name;
        }
    }
    return groups;
}

std::vector<std::string> shortenLabels(std::vector<std::string> names)
{
    constexpr std::size_t maxLabelLength = 28;
    const auto isLong = [](const std::string& name) { return name.size() > maxLabelLength; };
    // The second pass works on the reversed names, and so removes the common suffix.
    for (int pass = 0; pass < 2 && names.size() > 1; ++pass) {
        const std::size_t length = std::ranges::any_of(names, isLong) ? findCommonPrefixLength(names) : 0;
        for (std::string& name : names) {
            name.erase(0, length);
            std::ranges::reverse(name);
        }
    }
    return names;
}

} // namespace rundiff

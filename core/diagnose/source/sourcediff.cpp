#include "core/diagnose/source/sourcediff.h"

#include "core/base/translation.h"
#include "core/diagnose/source/linediff.h"
#include "core/run/sourcereference.h"

#include <algorithm>
#include <cctype>

namespace rundiff {
namespace {

constexpr std::size_t maxDiffLineCount = 40;
constexpr std::size_t maxDiffLineLength = 200;

struct SourceSide {
    explicit SourceSide(const CodeRecord& record) : run(record.run), reference(parseSourceReference(record.text))
    {
        if (!reference) {
            lines.emplace();
        } else if (const auto entry = run.sourceTexts.find(reference->digest); entry != run.sourceTexts.end()) {
            lines = splitSourceLines(entry->second);
        }
    }

    /// The path is relative to the package or working directory, since the rest is private and differs by machine.
    std::string formatLocation(int lineIndex) const
    {
        if (!reference) {
            return {};
        }
        std::string_view path = reference->path;
        constexpr std::string_view packageDirectorySuffix = "-packages/";
        const std::string& directory = run.command.workingDirectory;
        if (const std::size_t index = path.rfind(packageDirectorySuffix); index != std::string_view::npos) {
            path.remove_prefix(index + packageDirectorySuffix.size());
        } else if (!directory.empty() && path.starts_with(directory + '/')) {
            path.remove_prefix(directory.size() + 1);
        }
        return std::string(path) + ':' + std::to_string(reference->line + lineIndex);
    }

    int getFirstLine() const { return reference ? reference->line : 0; }

    const RunInfo& run;
    std::optional<SourceReference> reference;
    /// Unset if the text is unavailable.
    std::optional<std::vector<std::string>> lines;
};

std::vector<DiffHunk> selectShownHunks(std::vector<DiffHunk> hunks, std::size_t lineCountA,
                                       const SourceDiffOptions& options)
{
    std::size_t removedLineCount = 0;
    for (const DiffHunk& hunk : hunks) {
        removedLineCount += countMarkedLines(hunk, '-');
    }
    if (options.isWholeFile && 2 * removedLineCount > lineCountA) {
        return {};
    }
    const auto changesIdentifier = [&](const std::string& line) {
        return line.front() != ' ' && std::ranges::any_of(*options.identifiers, [&](const std::string& identifier) {
                   return containsIdentifier(line, identifier);
               });
    };
    std::erase_if(hunks, [&](const DiffHunk& hunk) {
        return options.identifiers && std::ranges::none_of(hunk.lines, changesIdentifier);
    });
    return hunks;
}

std::vector<std::string> formatHunks(const std::vector<DiffHunk>& hunks, const SourceSide& a, const SourceSide& b)
{
    std::vector<std::string> lines;
    for (const DiffHunk& hunk : hunks) {
        lines.push_back(formatHunkHeader(hunk, a.getFirstLine(), b.getFirstLine()));
        for (const std::string& line : hunk.lines) {
            lines.push_back(line.size() > maxDiffLineLength ? line.substr(0, maxDiffLineLength) + "…" : line);
        }
    }
    if (lines.size() > maxDiffLineCount) {
        const std::size_t omittedCount = lines.size() - maxDiffLineCount;
        lines.resize(maxDiffLineCount);
        lines.push_back(translate("Causes", "… further lines of the diff: %1").arg(omittedCount));
    }
    return lines;
}

} // namespace

std::optional<SourceDiff> compareSource(const std::string& name, const CodeRecord& a, const CodeRecord& b,
                                        const SourceDiffOptions& options)
{
    const SourceSide sideA(a);
    const SourceSide sideB(b);
    if (!sideA.reference && !sideB.reference) {
        return std::nullopt;
    }
    const bool isInBothRuns = sideA.reference && sideB.reference;
    SourceDiff diff{.name = name, .isEqual = isInBothRuns && sideA.reference->digest == sideB.reference->digest};
    const bool hasTexts = sideA.lines && sideB.lines;
    const std::vector<DiffHunk> hunks =
        hasTexts && !diff.isEqual ? computeDiffHunks(*sideA.lines, *sideB.lines) : std::vector<DiffHunk>();
    const std::vector<DiffHunk> shownHunks = selectShownHunks(hunks, hasTexts ? sideA.lines->size() : 0, options);
    const DiffHunk firstHunk = !shownHunks.empty() ? shownHunks.front() : !hunks.empty() ? hunks.front() : DiffHunk();
    diff.locationA = sideA.formatLocation(firstHunk.changeIndexA);
    diff.locationB = sideB.formatLocation(firstHunk.changeIndexB);
    diff.lines = formatHunks(shownHunks, sideA, sideB);

    const std::string locations = diff.locationA == diff.locationB || !isInBothRuns
                                      ? std::max(diff.locationA, diff.locationB)
                                      : diff.locationA + " → " + diff.locationB;
    const TranslatableString summary =
        !isInBothRuns   ? translate("Causes", "%2: %1 is recorded only in %3.")
        : diff.isEqual  ? translate("Causes", "%2: %1 has the same source in both runs.")
        : !hasTexts     ? translate("Causes", "%2: %1 differs, but its source text is not in this workspace.")
        : hunks.empty() ? translate("Causes", "%2: %1 differs only in whitespace or in masked secrets.")
                        : translate("Causes", "%2: %1 differs.");
    diff.summary = summary.arg(name, locations, sideB.reference ? b.run.name : a.run.name);
    return diff;
}

bool containsIdentifier(std::string_view text, std::string_view identifier)
{
    const auto isIdentifierCharacter = [&](std::size_t index) {
        return index < text.size() && (std::isalnum(static_cast<unsigned char>(text[index])) || text[index] == '_');
    };
    for (std::size_t index = text.find(identifier); index != std::string_view::npos && !identifier.empty();
         index = text.find(identifier, index + 1)) {
        if (!isIdentifierCharacter(index - 1) && !isIdentifierCharacter(index + identifier.size())) {
            return true;
        }
    }
    return false;
}

} // namespace rundiff

// The regular expressions that parse text log lines: user-defined patterns, then built-in ones.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace rundiff {

class LinePattern {
public:
    /// How the steps of the matched lines are determined.
    enum class StepMode { Counters, Epochs, Lines };

    /// The meaning of a named capture group. Any name that is not reserved denotes a metric.
    enum class GroupRole {
        Metric,
        Step,
        Epoch,
        Batch,
        Batches,
        Name,
        Value,
        Split,
        Model,
        Rank,
        Trial,
        Section,
        Pairs,
        Setting,
        Arguments
    };
    struct Group {
        GroupRole role = GroupRole::Metric;
        std::string name;
        int index = 0;
    };

    /// `requiredText` is a substring of every matching line. It avoids running the expression on most lines.
    explicit LinePattern(std::string expression, std::string requiredText = {});
    ~LinePattern();

    /// Throws Error if the expression is invalid or has no named group.
    void validate() const;
    /// Fills `matches` with the whole match, followed by the capture groups.
    bool matchLine(std::string_view line, std::vector<std::string_view>& matches) const;
    /// Valid after the first match.
    const std::vector<Group>& getGroups() const { return m_groups; }

    const std::string expression;
    /// Name and value pairs follow the match.
    bool hasTrailingPairs = false;
    StepMode stepMode = StepMode::Counters;
    std::string split;
    /// A prefix for a metric name that another line kind also has.
    std::string label;
    /// In "6.5 (6.7)", the value is the one in parentheses.
    bool usesMeans = false;
    /// A step's line is printed after that step's evaluation.
    bool followsEvaluation = false;
    /// If set, a match starts a multi-line record, which includes the following lines while they match this pattern.
    std::shared_ptr<const LinePattern> rowPattern;
    /// The first of these metrics that a record contains is its step.
    std::vector<std::string> stepNames;
    /// A built-in pattern's match does not depend on digits outside its names, so the result can be cached.
    bool isBuiltIn = false;
    /// Maps printed names to metric names. An empty value excludes the metric.
    std::map<std::string, std::string, std::less<>> renamedMetrics;

private:
    const re2::RE2& getRegex() const;

    std::string m_requiredText;
    mutable std::once_flag m_compileFlag;
    mutable std::unique_ptr<re2::RE2> m_regex;
    mutable std::vector<Group> m_groups;
};

using LinePatterns = std::vector<std::shared_ptr<const LinePattern>>;

/// The path of patterns.yaml in the user's configuration directory.
std::filesystem::path getUserPatternsFile();

/// The current user patterns, followed by the built-in ones. Throws Error if the user's file is invalid.
LinePatterns loadActivePatterns();

/// Prepends `expression` to the user's patterns file. Throws Error.
void addUserPattern(const std::string& expression);

} // namespace rundiff

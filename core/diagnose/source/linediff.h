// A line-based diff of two source texts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rundiff {

struct DiffHunk {
    /// The zero-based index of the first changed line in each text.
    int changeIndexA = 0;
    int changeIndexB = 0;
    /// The zero-based index of the hunk's first line in each text.
    int startIndexA = 0;
    int startIndexB = 0;
    /// Each begins with ' ', '-' or '+', as in a unified diff.
    std::vector<std::string> lines;
};

/// Removes the common indentation and trailing whitespace, and expands tabs.
std::vector<std::string> splitSourceLines(std::string_view text);

/// The changes from `a` to `b`, with two lines of context.
std::vector<DiffHunk> computeDiffHunks(const std::vector<std::string>& a, const std::vector<std::string>& b);

/// "@@ -12,3 +40,4 @@" for texts that begin at the lines `firstLineA` and `firstLineB`.
std::string formatHunkHeader(const DiffHunk& hunk, int firstLineA, int firstLineB);

/// The number of lines of `hunk` that begin with `marker`.
std::size_t countMarkedLines(const DiffHunk& hunk, char marker);

} // namespace rundiff

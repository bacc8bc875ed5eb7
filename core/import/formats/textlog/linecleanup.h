// Removes what terminals, launchers and progress bars add to a program's output.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rundiff {

/// Whether normalizeLine() or normalizePunctuation() can change any of these lines.
bool needsNormalization(std::string_view lines);

/// The line without ANSI escape sequences, erased text and non-breaking spaces. The result points into `buffer`.
std::string_view normalizeLine(std::string_view line, std::string& buffer);

/// The line with ASCII for full-width punctuation and vertical rules. The result may point into `buffer`.
std::string_view normalizePunctuation(std::string_view line, std::string& buffer);

struct ProcessPrefix {
    /// The line after the prefix.
    std::string_view text;
    /// From "[rank1]:", "[default1]:" or "[1,1]<stdout>:".
    std::string_view rank;
    /// From "1: ", which is srun's rank or the program's own counter.
    std::string_view index;
};

/// Ray may append another process's output to a line that has its prefix. The offset of that, or else the length.
std::size_t findNextRayPrefix(std::string_view line);

/// Also removes Ray's "(name pid=1)".
ProcessPrefix splitProcessPrefix(std::string_view line);

/// Offsets of a tqdm progress bar in a line.
struct ProgressBar {
    /// Of the percentage.
    std::size_t begin = 0;
    /// Of the opening bracket, after the count.
    std::size_t postfixOffset = 0;
    /// Past the closing bracket.
    std::size_t end = 0;
};

std::optional<ProgressBar> findProgressBar(std::string_view line);

} // namespace rundiff

// Shows what a pattern would parse from a text log.
#pragma once

#include "core/base/message.h"

#include <filesystem>
#include <string>
#include <vector>

namespace rundiff {

struct PatternPreview {
    struct Line {
        std::string text;
        /// "step 3: loss = 0.5". Empty if the pattern extracts no number from the line.
        std::string parsedValues;
    };

    /// For a large file, only its first and last lines.
    std::vector<Line> lines;
    /// The validation error. Empty if the pattern is valid.
    Message error;
};

/// Throws Error if the file cannot be read.
PatternPreview previewPattern(const std::filesystem::path& file, const std::string& expression);

} // namespace rundiff

// Compares one function or file of two runs.
#pragma once

#include "core/run/run.h"

namespace rundiff {

struct SourceDiff {
    /// The function, such as "LlamaMLP.forward", or the script's file name.
    std::string name;
    /// "FILE:LINE" of the first shown change, or else of the code's first line. Empty for a run without this code.
    std::string locationA;
    std::string locationB;
    bool isEqual = false;
    /// The translated sentence that states the fields above.
    std::string summary;
    /// The hunks of a unified diff. Empty if the code is equal, or its text is unavailable or not blamed.
    std::vector<std::string> lines;
};

/// The text of a TensorRole::Code record, and its run. `text` is empty if the run lacks the code.
struct CodeRecord {
    const RunInfo& run;
    std::string_view text;
};

struct SourceDiffOptions {
    /// Shows only the hunks that change a line with one of these identifiers. Unset: all hunks.
    std::optional<std::vector<std::string>> identifiers;
    /// Shows no hunk if most lines differ, since a diff of two unrelated files would only disclose them.
    bool isWholeFile = false;
};

/// Returns nullopt if neither record is valid.
std::optional<SourceDiff> compareSource(const std::string& name, const CodeRecord& a, const CodeRecord& b,
                                        const SourceDiffOptions& options = {});

/// Whether `text` contains `identifier` as a whole word.
bool containsIdentifier(std::string_view text, std::string_view identifier);

} // namespace rundiff

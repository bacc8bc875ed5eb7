// Finds the causes of a difference between runs, and the faults that are visible in a single run.
#pragma once

#include "core/compare/compare.h"
#include "core/diagnose/source/sourcediff.h"
#include "core/run/rerunsuggestion.h"

#include <span>

namespace rundiff {

struct Cause {
    /// One of the constants in causeids.h.
    std::string id;
    std::string summary;
    std::vector<std::string> evidence;
    /// The suggested action. A rule sets it to text; if the rule also sets `rerun`, the text moves to `advice` and this
    /// becomes the rerun's command line.
    std::string nextAction;
    std::optional<RerunSuggestion> rerun;
    /// The position of the evidence in a chart or in the trace.
    std::optional<DivergencePoint> location;
    std::string advice;
    /// The blamed code, the most relevant first.
    std::vector<SourceDiff> sourceDiffs;
};

struct Diagnosis {
    Comparison comparison;
    /// Most likely first, at most one per id. May be empty.
    std::vector<Cause> causes;
    /// Faults present on both sides, which cannot explain the difference.
    std::vector<Cause> sharedCauses;
    /// The reruns that together would resolve an undecided verdict.
    std::vector<RerunSuggestion> followUpReruns;
    /// The `rundiff replay` line, if a replay would decide the verdict or narrow down the fault.
    std::string replayCommand;
};

/// The names of two runs or groups that could not be compared, and the error.
struct ComparisonFailure {
    std::string a;
    std::string b;
    std::string errorMessage;
};

/// Compares the runs and applies every rule. Throws Error if they have no comparable data.
Diagnosis diagnosePair(const Run& a, const Run& b, const CompareOptions& options = {});

/// Like diagnosePair() for two groups of seeds. A cause must be detected in a majority of the run pairs.
Diagnosis diagnoseGroups(std::span<const Run> a, std::span<const Run> b, const CompareOptions& options = {});

/// Applies the single-run rules. The most severe fault is first.
std::vector<Cause> checkRun(const Run& run);

} // namespace rundiff

// Formats results as JSON. Keys and enum values do not depend on the locale.
#pragma once

#include "core/compare/bisectresult.h"
#include "core/diagnose/diagnose.h"

#include <span>
#include <variant>

namespace rundiff {

/// One object.
std::string formatJsonReport(const Diagnosis& diagnosis);

using ComparisonResult = std::variant<Diagnosis, ComparisonFailure>;
/// For a ComparisonFailure, `verdict` is null and `error` has the message.
std::string formatJsonReport(const ComparisonResult& result);
/// An array with one object per result.
std::string formatJsonReport(std::span<const ComparisonResult> results);

/// The result of runCheckCommand().
std::string formatJsonCheck(const std::string& run, std::span<const Cause> causes);

/// `state` must have a result.
std::string formatJsonBisection(const BisectState& state);

struct ListedRun {
    RunInfo info;
    std::string file;
    /// Set if the file is unreadable; `info` then has only the name and id.
    Message readError;
};

/// `failure` and `warnings` are English. `failure_id` and `warning_ids` have their message ids, or null.
std::string formatJsonRunList(std::span<const ListedRun> listedRuns);

} // namespace rundiff

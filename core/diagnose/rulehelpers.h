// Queries on curves and settings that several rules share.
#pragma once

#include "core/diagnose/numberformat.h"
#include "core/diagnose/rules.h"
#include "core/settings/aliases.h"
#include "core/settings/settingnames.h"

namespace rundiff::rules {

/// The training loss with the most points; null if `run` logs none.
const Series* findTrainingLoss(const Run& run);

/// The matching series of A and B for each metric name that `nameFilter` accepts.
std::vector<std::pair<const Series*, const Series*>> findSharedSeries(const RuleInput& input,
                                                                      bool (*nameFilter)(std::string_view name));

/// Whether the runs start with matching values, so that the exact step of their divergence is known.
bool hasMatchingPrefix(const Comparison& comparison);

/// The first divergence, or else the first difference above rounding error.
std::optional<DivergencePoint> getDivergencePoint(const Comparison& comparison);

/// Whether the curves diverge early, or converge differently with no known onset. A hyperparameter that affects every
/// update has that effect; it cannot explain a divergence after a long matching prefix.
bool differsFromStart(const Comparison& comparison);

/// The differing settings that both runs have and whose key ends with one of `aliases`, or with an alias of `kinds`.
std::vector<Difference> findSettingDifferences(const Comparison& comparison,
                                               std::initializer_list<std::string_view> aliases);
std::vector<Difference> findSettingDifferences(const Comparison& comparison, std::initializer_list<SettingKind> kinds);

/// The onset interval of the decisive metric, if one was estimated.
std::optional<OnsetInterval> getOnset(const Comparison& comparison);

/// "lr is 0.1 in a and 0.2 in b."
std::string describeSettingDifference(const Difference& setting, const Comparison& comparison);

/// Whether a rerun of `run` accepts `setting`.
bool isSettingApplicable(const Run& run, const std::string& setting);

/// A rerun of B with A's values of `settings`; empty if a rerun accepts none of them.
std::optional<RerunSuggestion> suggestRevertRerun(const RuleInput& input, const std::vector<Difference>& settings);

} // namespace rundiff::rules

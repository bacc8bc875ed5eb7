// Message fragments and suggested reruns for the trace rules.
#pragma once

#include "core/base/translation.h"
#include "core/diagnose/rulehelpers.h"

namespace rundiff::rules {

/// "features.3", "the root module", or "the code outside all modules" if `module` is empty.
std::string formatModuleName(const std::optional<std::string>& module);
/// "head.weight"
std::string formatParameterName(const TraceSite& site);
/// Whether `site` holds the labels or targets that a loss receives.
bool isLabelSite(const TraceSite& site);
/// "the output of features.3"
std::string describeTensor(const TraceSite& site);
/// The first few `names` and the count of the rest.
std::string formatTruncatedList(std::span<const std::string> names);

/// Empty if `run` already has `value`, or `setting` does not apply to it.
std::optional<RerunSuggestion> suggestRerunWithSetting(const Run& run, const std::string& setting, const Value& value);
/// Appends the differing settings that match `aliases` or `kinds` to the evidence. If `cause` has no rerun yet,
/// suggests one that reverts them.
void addSettingEvidence(Cause& cause, const RuleInput& input, std::initializer_list<std::string_view> aliases);
void addSettingEvidence(Cause& cause, const RuleInput& input, std::initializer_list<SettingKind> kinds);

/// Sets the rerun of `cause` to B's, or else A's. If there are both, A's command is appended to the advice.
void setRerunsOfBothSides(Cause& cause, const PerSide<std::optional<RerunSuggestion>>& reruns);

/// A rerun of `run` with a full trace of `step`; empty if it has or requested one.
std::optional<RerunSuggestion> suggestRerunWithTraceStep(const Run& run, std::int64_t step);

} // namespace rundiff::rules

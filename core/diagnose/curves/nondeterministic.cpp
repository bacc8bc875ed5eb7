// nondeterministic: a run differs from its rerun although their recorded settings, packages and hardware are equal.
#include "core/base/translation.h"
#include "core/diagnose/rulehelpers.h"
#include "core/diagnose/trace/rules.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff::rules {

std::optional<Cause> detectNondeterministic(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    const RunInfo& a = input.a.info;
    const RunInfo& b = input.b.info;
    const auto isLengthOrTraceSetting = [](const Difference& difference) {
        return difference.key == setting::steps || difference.key.starts_with(setting::trace);
    };
    if (!comparison.firstDifference || comparison.basis == Basis::Seeds || comparison.stepMap ||
        comparison.loggingMismatch || !std::ranges::all_of(comparison.differences, isLengthOrTraceSetting) ||
        // A recipe's learning rate schedule depends on `steps`.
        (!a.recipe.empty() && !comparison.differences.empty()) || detectPrecisionDiffersByDtype(input)) {
        return std::nullopt;
    }
    const bool hasSeed = std::ranges::any_of(b.settings, [](const auto& setting) {
        return std::holds_alternative<std::int64_t>(setting.second) && endsWithTokens(setting.first, {"seed"});
    });
    const bool isSameCommand = !a.recipe.empty() ? a.recipe == b.recipe
                                                 : !a.command.arguments.empty() && !b.command.arguments.empty() &&
                                                       (b.parentId == a.id || a.parentId == b.id ||
                                                        a.command.arguments == b.command.arguments);
    // Logs do not identify the code. A difference that grew from rounding error suggests that it was the same.
    const bool grewFromRounding = comparison.comparedVerdict == Verdict::Rounding ||
                                  comparison.undecidedReason == UndecidedReason::DriftBeyondNoise;
    const bool hasSameMetadata = hasSeed && !a.settings.empty() && !a.packages.empty() && !b.packages.empty() &&
                                 !a.hardware.empty() && !b.hardware.empty();
    if (!isSameCommand && !(hasSameMetadata && grewFromRounding)) {
        return std::nullopt;
    }
    Cause cause{
        .id = cause_id::nondeterministic,
        .summary = translate("Causes",
                             "Training is nondeterministic: with identical settings, %1 differs from %2 from step %3.")
                       .arg(b.name, a.name, comparison.firstDifference->step),
        .evidence = {translate("Causes", "The recorded settings, package versions and hardware are identical.").str()},
        .nextAction = translate("Causes", "Seed every RNG, including those of DataLoader workers, and call "
                                          "torch.use_deterministic_algorithms(True). Then run twice and compare.")
                          .str(),
        .location = comparison.firstDifference};
    if (!hasSeed) {
        cause.evidence.push_back(translate("Causes", "Neither run sets a seed.").str());
    }
    RerunSuggestion rerun{a.name};
    if (!hasSeed) {
        rerun.changes[setting::seed] = std::int64_t{0};
    }
    if (const auto deterministicEntry = a.settings.find(setting::deterministic);
        deterministicEntry == a.settings.end() || deterministicEntry->second != Value(true)) {
        rerun.changes[setting::deterministic] = true;
    }
    if (isSameCommand && !rerun.changes.empty()) {
        cause.rerun = rerun;
    }
    return cause;
}

} // namespace rundiff::rules

#include "core/settings/aliases.h"

#include "core/base/stringmatch.h"

#include <algorithm>
#include <map>
#include <vector>

namespace rundiff {
namespace {

/// The first alias is the canonical token.
std::span<const std::string_view> getSplitAliases(DataSplit split)
{
    using enum DataSplit;
    static const std::map<DataSplit, std::vector<std::string_view>> aliasesBySplit{
        {Train, {"train", "training", "trn"}},
        {Validation,
         {"val", "vali", "valid", "validate", "validating", "validation", "eval", "evaluate", "evaluating",
          "evaluation", "dev"}},
        {Test, {"test", "testing"}},
    };
    return aliasesBySplit.at(split);
}

} // namespace

std::span<const std::string_view> getAliases(SettingKind kind)
{
    using enum SettingKind;
    static const std::map<SettingKind, std::vector<std::string_view>> aliasesByKind{
        {RankCount, {"world size", "devices", "gpus", "num processes", "nproc", "num nodes"}},
        {BatchSize,
         {"per device train batch size", "micro batch size", "loader batch size", "batch size", "batchsize", "batch",
          "bs"}},
        {GlobalBatchSize, {"global batch size", "total batch size", "total train batch size", "effective batch size"}},
        {AccumulationSteps,
         {"accumulate grad batches", "accumulation steps", "accum steps", "accumulate", "accumulation", "accum"}},
        {LearningRate, {"lr", "learning rate", "lrs"}},
        {LearningRateSchedule, {"schedule", "scheduler", "scheduler type", "warmup", "warmup steps", "warmup ratio"}},
    };
    return aliasesByKind.at(kind);
}

bool isSettingKind(std::string_view name, SettingKind kind)
{
    return endsWithTokens(name, getAliases(kind));
}

bool isSettingKind(std::string_view name, std::initializer_list<SettingKind> kinds)
{
    return std::ranges::any_of(kinds, [&](SettingKind kind) { return isSettingKind(name, kind); });
}

bool containsAlias(std::string_view name, SettingKind kind)
{
    return containsTokens(name, getAliases(kind));
}

std::optional<DataSplit> parseDataSplit(std::string_view token)
{
    for (const DataSplit split : {DataSplit::Train, DataSplit::Validation, DataSplit::Test}) {
        if (isOneOf(token, getSplitAliases(split))) {
            return split;
        }
    }
    return std::nullopt;
}

std::optional<DataSplit> findDataSplit(std::string_view name)
{
    std::optional<DataSplit> lastSplit;
    for (const std::string& token : tokenizeName(name)) {
        if (const std::optional<DataSplit> split = parseDataSplit(token)) {
            lastSplit = split;
        }
    }
    return lastSplit;
}

bool isHeldOutSplit(std::string_view token)
{
    return parseDataSplit(token).value_or(DataSplit::Train) != DataSplit::Train;
}

std::string_view getDataSplitName(DataSplit split)
{
    return getSplitAliases(split).front();
}

} // namespace rundiff

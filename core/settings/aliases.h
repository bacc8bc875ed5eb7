// The names that frameworks and training scripts use for common settings and for data splits.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

namespace rundiff {

enum class SettingKind {
    RankCount,
    /// Any batch size, including those that also match GlobalBatchSize.
    BatchSize,
    /// A batch size whose name says that it covers all ranks and micro-batches.
    GlobalBatchSize,
    AccumulationSteps,
    LearningRate,
    /// The scheduler and its warmup.
    LearningRateSchedule,
};

/// Phrases for endsWithTokens(), most specific first: a caller that needs one value takes the first that matches.
std::span<const std::string_view> getAliases(SettingKind kind);

/// Whether `name` ends with an alias, as "trainer.accumulate_grad_batches" and "optimizer.learningRate" do.
bool isSettingKind(std::string_view name, SettingKind kind);
bool isSettingKind(std::string_view name, std::initializer_list<SettingKind> kinds);

/// Whether an alias occurs anywhere in `name`, as in "lr_backbone" and "nproc_per_node".
bool containsAlias(std::string_view name, SettingKind kind);

enum class DataSplit { Train, Validation, Test };

/// `token` is one lower-case token, such as "eval" or "trn".
std::optional<DataSplit> parseDataSplit(std::string_view token);

/// The split of the last token of `name` that has one.
std::optional<DataSplit> findDataSplit(std::string_view name);

/// Whether `token` is an alias of Validation or Test.
bool isHeldOutSplit(std::string_view token);

/// The canonical token: "train", "val" or "test".
std::string_view getDataSplitName(DataSplit split);

} // namespace rundiff

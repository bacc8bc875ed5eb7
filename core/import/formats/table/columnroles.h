// Classifies a table column by its name.
#pragma once

#include <string_view>

namespace rundiff {

enum class ColumnRole {
    Metric,
    Step,
    /// A step counter that resets in each epoch.
    Batch,
    Epoch,
    WallTime,
    /// The name of the row's run.
    Run,
    /// A seed, fold or model name, which distinguishes runs when steps repeat.
    Variant,
    /// The data split, such as train or validation.
    Split,
    /// The metric name and metric value columns of a long-format table.
    Name,
    Value,
    Ignored,
};

struct ColumnInfo {
    ColumnRole role = ColumnRole::Metric;
    /// Among counter columns, the one with the lowest value is preferred as the step axis.
    int priority = 0;
    /// The name can denote a counter, a length or a constant ("steps", "n_frames"), so the values must be checked.
    bool isAmbiguous = false;

    bool isCounter() const
    {
        return role == ColumnRole::Step || role == ColumnRole::Batch || role == ColumnRole::Epoch;
    }
};

ColumnInfo classifyColumn(std::string_view name);

/// Whether `name` is classified as a loss or a quality metric.
bool isLossOrQualityMetric(std::string_view name);

/// Whether `name`, a column name or a row label, starts with the training split: "train_loss", "trainloss", "trn/acc".
bool isTrainingName(std::string_view name);

/// Whether `name` is a key that W&B adds to each row and that is neither a step nor a metric.
bool isWandbInternalKey(std::string_view name);

} // namespace rundiff

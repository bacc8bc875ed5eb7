// Decides from its name and first rows whether a delimited file is a log, and which run it belongs to.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rundiff {

/// Groups the W&B chart exports of a directory, since each holds one chart of the same runs.
constexpr const char* wandbExportsRunName = "wandb-exports";

/// Datasets are also CSV files, so a file found by directory scan must have the structure of a log.
bool isCsvLog(const std::filesystem::path& file);

/// `Format::getRunName` for delimited files.
std::string getCsvRunName(const std::filesystem::path& file);

/// Whether `head`, the start of a file, has a table header with a step or epoch column.
bool hasStepHeader(std::string_view head);

} // namespace rundiff

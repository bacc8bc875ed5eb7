// A window that tails the output of a job's ranks.
#pragma once

#include <QWidget>

#include <filesystem>

namespace rundiff {

/// Opens one tab per file. `storedOutput` is shown for a file that cannot be opened.
void showLogs(QWidget* parent, const QString& jobName, const std::vector<std::filesystem::path>& files,
              const QString& storedOutput = {});

} // namespace rundiff

// Writes files atomically.
#pragma once

#include <QIODevice>

#include <functional>

namespace rundiff {

/// Throws Error if `path` is a run file or a journal, which output must not overwrite.
void requireNotRunData(const QString& path);

/// Throws Error if requireNotRunData() or the write fails.
void saveFile(const QString& path, const std::function<void(QIODevice&)>& writeContents);
void saveText(const QString& path, std::string_view bytes);

} // namespace rundiff

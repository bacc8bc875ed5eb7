#include "core/ingest/emptyseeds.h"

#include "core/ingest/importjob.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

QString maskDigits(const fs::path& path)
{
    static const QRegularExpression digitsPattern("[0-9]+");
    return QString::fromStdString(path.filename().string()).replace(digitsPattern, "#");
}

/// Without hidden entries; empty if `directory` is a file.
std::set<fs::path> listDirectory(const fs::path& directory)
{
    std::set<fs::path> entries;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
        if (!entry.path().filename().native().starts_with('.')) {
            entries.insert(entry.path());
        }
    }
    return entries;
}

/// The name of `entry` and, prefixed with a slash, the names of its files, all with digits masked.
std::set<QString> getNamePatterns(const fs::path& entry)
{
    std::set<QString> patterns{maskDigits(entry)};
    std::error_code error;
    for (const fs::path& child : listDirectory(entry)) {
        if (fs::is_regular_file(child, error)) {
            patterns.insert('/' + maskDigits(child));
        }
    }
    return patterns;
}

/// A log that continues another run is not a source itself, but does contain values.
bool containsRun(const fs::path& path)
{
    const QTemporaryDir temporaryDirectory;
    return !importPaths(Workspace(temporaryDirectory.filePath("workspace").toStdString()), {path}).runs.empty();
}

} // namespace

std::vector<fs::path> findEmptySeeds(const fs::path& directory, const std::vector<fs::path>& sources)
{
    const fs::path root = fs::weakly_canonical(directory);
    std::set<fs::path> seeds;
    std::set<QString> patterns;
    for (const fs::path& source : sources) {
        const fs::path relativePath = source.lexically_relative(root);
        if (relativePath == ".") {
            // `directory` is a single run, so its entries are not seeds.
            return {};
        }
        if (!relativePath.empty() && *relativePath.begin() != ".." &&
            seeds.insert(root / *relativePath.begin()).second) {
            patterns.merge(getNamePatterns(root / *relativePath.begin()));
        }
    }
    std::vector<fs::path> emptySeeds =
        seeds.size() == 1 && sources.size() > 1 ? findEmptySeeds(*seeds.begin(), sources) : std::vector<fs::path>();
    const auto isKnownPattern = [&](const QString& pattern) { return patterns.contains(pattern); };
    for (const fs::path& entry : listDirectory(root)) {
        if (!seeds.contains(entry) && std::ranges::any_of(getNamePatterns(entry), isKnownPattern) &&
            !containsRun(entry)) {
            emptySeeds.push_back(entry);
        }
    }
    return emptySeeds;
}

} // namespace rundiff

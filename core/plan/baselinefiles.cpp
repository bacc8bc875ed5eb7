#include "core/plan/baselinefiles.h"

#include "core/command/scriptarguments.h"
#include "core/import/discovery/discovery.h"
#include "core/settings/settings.h"

#include <QRegularExpression>

#include <algorithm>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// Whether `path` contains a timestamp, a version number or a random identifier.
bool hasRunSpecificName(const std::string& path)
{
    static const QRegularExpression uniqueNamePattern(
        R"(/version_\d+/|tfevents\.\d{10}|(?<!\d)(1[5-9]\d{8}|20\d{6}[-_T]?\d{4,6})(?!\d)|)"
        R"(20\d\d[-_]\d\d[-_]\d\d[-_/ T]\d\d|[A-Z][a-z]{2}\d\d_\d\d-\d\d|[0-9a-f]{32})");
    return uniqueNamePattern.match(QString::fromStdString(path)).hasMatch();
}

/// The working directory is common to all runs, so a timestamp in it does not make a path run-specific.
std::string stripWorkingDirectory(const std::string& file, const RunInfo& run)
{
    const std::string& directory = run.command.workingDirectory;
    return !directory.empty() && file.starts_with(directory + '/') ? file.substr(directory.size()) : file;
}

bool isPathDerivedFromSetting(const std::string& file, const RunInfo& run, const Value& setting)
{
    const std::string text = toString(setting);
    if (!std::holds_alternative<std::string>(setting) || text.find_first_not_of("0123456789./") == std::string::npos) {
        return false;
    }
    std::error_code errorCode;
    const std::string settingPath = fs::weakly_canonical(fs::path(run.command.workingDirectory) / text / "", errorCode);
    const std::string relativePath = stripWorkingDirectory(file, run);
    return (file + '/').starts_with(settingPath.ends_with('/') ? settingPath : settingPath + '/') ||
           relativePath.find('/' + text + '/') != std::string::npos ||
           relativePath.find('/' + text + '.') != std::string::npos;
}

void addImportedFiles(const fs::path& source, std::vector<std::string>& files)
{
    for (const RunSource& runSource : findRuns({source}).runs) {
        std::ranges::transform(runSource.logs, std::back_inserter(files),
                               [](const LogFile& log) { return log.path.string(); });
    }
    static const QRegularExpression checkpointPattern(R"(\.(pt|pth|ckpt|safetensors)(\.tar)?$)");
    std::error_code errorCode;
    for (fs::recursive_directory_iterator entry(source, fs::directory_options::skip_permission_denied, errorCode);
         !errorCode && entry != fs::recursive_directory_iterator(); entry.increment(errorCode)) {
        if (entry.depth() > 0) {
            entry.disable_recursion_pending();
        }
        if (checkpointPattern.match(entry->path().c_str()).hasMatch()) {
            files.push_back(entry->path());
        }
    }
}

} // namespace

std::vector<std::string> listOutputFiles(const RunInfo& run)
{
    std::vector<std::string> files = run.command.writtenFiles;
    if (!run.source.empty() && !run.source.ends_with(".h5")) {
        addImportedFiles(run.source, files);
    }
    std::error_code errorCode;
    std::erase_if(files, [&](const std::string& file) { return !fs::is_regular_file(file, errorCode); });
    return files;
}

std::vector<std::string> selectLikelyOverwrittenFiles(std::vector<std::string> files, const RunInfo& run,
                                                      const Properties& changes)
{
    const Properties baselineSettings = mergeSettings(run.settings, parseScriptArguments(run.command.arguments));
    std::erase_if(files, [&](const std::string& file) {
        return hasRunSpecificName(stripWorkingDirectory(file, run)) ||
               std::ranges::any_of(changes, [&](const auto& change) {
                   const Value oldValue = getSettingOrNull(baselineSettings, change.first);
                   return !isSameValue(oldValue, change.second) && isPathDerivedFromSetting(file, run, oldValue);
               });
    });
    return files;
}

} // namespace rundiff

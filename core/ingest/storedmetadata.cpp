#include "core/ingest/storedmetadata.h"

#include "core/run/importkeys.h"

#include <algorithm>

namespace rundiff {

namespace fs = std::filesystem;

void mergeStoredMetadata(RunInfo& info, RunInfo storedInfo)
{
    for (const auto member : {&RunInfo::settings, &RunInfo::packages, &RunInfo::hardware}) {
        for (const std::string& key : storedInfo.attachedKeys) {
            if ((storedInfo.*member).contains(key)) {
                (info.*member).erase(key);
            }
        }
        (info.*member).merge(storedInfo.*member);
    }
    std::vector<std::string>& keys = info.attachedKeys;
    std::ranges::move(storedInfo.attachedKeys, std::back_inserter(keys));
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
}

bool isMetadataNewerThanLogs(const RunSource& source)
{
    const auto getModificationTime = [](const fs::path& file) {
        std::error_code errorCode;
        return fs::last_write_time(file, errorCode);
    };
    return std::ranges::any_of(source.settingsFiles, [&](const fs::path& file) {
        return std::ranges::all_of(source.logs, [&](const LogFile& log) {
            return getModificationTime(log.path) <= getModificationTime(file);
        });
    });
}

void preferStoredMetadata(RunInfo& info, RunInfo storedInfo)
{
    std::swap(info.settings, storedInfo.settings);
    std::swap(info.packages, storedInfo.packages);
    std::swap(info.hardware, storedInfo.hardware);
    std::swap(info.attachedKeys, storedInfo.attachedKeys);
    mergeStoredMetadata(info, std::move(storedInfo));
}

void migrateRunInfo(RunInfo& info, RunInfo storedInfo)
{
    storedInfo.settings.erase(loggedByEpochKey);
    info.creationTime = storedInfo.creationTime;
    if (storedInfo.command.arguments.empty()) {
        mergeStoredMetadata(info, std::move(storedInfo));
        return;
    }
    // A baseline keeps its command and the settings that its reruns started from.
    storedInfo.sourceSignature = info.sourceSignature;
    storedInfo.warnings = info.warnings;
    storedInfo.metrics = info.metrics;
    storedInfo.sourceTexts.merge(info.sourceTexts);
    storedInfo.settings.merge(info.settings);
    info = std::move(storedInfo);
}

} // namespace rundiff

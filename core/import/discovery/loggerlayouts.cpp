#include "core/import/discovery/loggerlayouts.h"

#include "core/base/error.h"
#include "core/import/discovery/frameworklayouts.h"
#include "core/import/formats/wandb/wandbrecords.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/yamlsettings.h"
#include "core/settings/aliases.h"

#include <set>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

/// In `pattern`, 9 matches any digit and A matches any character.
bool startsWithPattern(std::string_view name, std::string_view pattern)
{
    return name.size() >= pattern.size() &&
           std::ranges::equal(name.substr(0, pattern.size()), pattern, [](char c, char expected) {
               return expected == '9' ? isDigit(c) : expected == 'A' || c == expected;
           });
}

bool isRegularFile(const fs::path& path)
{
    std::error_code error;
    return fs::is_regular_file(path, error);
}

bool hasSubdirectory(const DirectoryLayout& layout, const fs::path& subdirectory)
{
    return std::ranges::find(layout.scan.subdirectories, subdirectory) != layout.scan.subdirectories.end();
}

std::vector<LogFile> findEventFiles(const fs::path& directory)
{
    std::vector<LogFile> logs = scanDirectory(directory).runs[""];
    std::erase_if(logs, [](const LogFile& log) { return log.format != &formats::tensorBoardEvents; });
    return logs;
}

void mergeIntoRun(DirectoryLayout& layout, const std::vector<LogFile>& logs, const std::string& prefix,
                  const std::string& stream = "")
{
    for (LogFile log : logs) {
        log.prefix = prefix;
        log.stream = stream;
        layout.scan.runs[""].push_back(std::move(log));
    }
    if (!logs.empty()) {
        layout.mergedPaths.push_back(logs.front().path.parent_path());
    }
}

bool applyWandbLayout(const fs::path& directory, DirectoryLayout& layout)
{
    std::vector<LogFile> runLogs;
    for (const auto& [name, logs] : layout.scan.runs) {
        std::ranges::copy_if(logs, std::back_inserter(runLogs),
                             [](const LogFile& log) { return log.format == &formats::wandb; });
    }
    const bool hasRunId = !parseWandbRunId(directory).empty();
    const bool hasFilesDirectory = hasSubdirectory(layout, directory / "files");
    if (!hasRunId && (!hasFilesDirectory || runLogs.size() != 1)) {
        return false;
    }
    layout.name = runLogs.empty() ? "" : readWandbDisplayName(runLogs.front().path);
    // Early W&B clients have no files/ directory.
    const fs::path filesDirectory = hasFilesDirectory ? directory / "files" : directory;
    DirectoryScan filesScan = scanDirectory(filesDirectory);
    for (const auto& [name, logs] : filesScan.runs) {
        for (LogFile log : logs) {
            log.fallbackLevel = std::max(log.fallbackLevel, 1);
            if (log.format != &formats::wandb && log.path.filename() != "wandb-events.jsonl") {
                runLogs.push_back(std::move(log));
            }
        }
    }
    if (const fs::path summary = filesDirectory / "wandb-summary.json"; isRegularFile(summary)) {
        runLogs.emplace_back(makeLogFile(summary, formats::json)).fallbackLevel = 3;
    }
    layout.scan = {.runs = {{"", std::move(runLogs)}},
                   .settingsFiles = filesScan.settingsFiles,
                   .unrecognizedFiles = filesScan.unrecognizedFiles};
    layout.watchedDirectories.push_back(filesDirectory);
    return layout.isRun = true;
}

bool applyMlflowLayout(const fs::path& directory, DirectoryLayout& layout)
{
    constexpr std::size_t idLength = 32;
    const bool hasHashName = directory.filename().native().size() == idLength;
    if ((!hasHashName && !hasSubdirectory(layout, directory / "metrics")) || !isRegularFile(directory / "meta.yaml")) {
        return false;
    }
    Properties meta;
    try {
        meta = readYamlSettings(directory / "meta.yaml");
    } catch (const Error& error) {
        layout.scan.warnings.push_back(toMessage(error));
        meta["run_id"] = {};
    }
    if (!meta.contains("run_id") && !meta.contains("run_uuid")) {
        return false;
    }
    if (toString(meta["lifecycle_stage"]) == "deleted") {
        layout.scan = {};
        return true;
    }
    const fs::path tag = directory / "tags/mlflow.runName";
    const auto* name = std::get_if<std::string>(&meta["run_name"]);
    layout.name = name && !name->empty() ? *name
                  : isRegularFile(tag)   ? std::string(trimWhitespace(readFileHead(tag, limits::maxNameBytes)))
                                         : "";
    if (layout.name.empty() && hasHashName) {
        layout.name = directory.filename().native().substr(0, idLength / 4);
    }
    // The metric "train/loss" is stored in the file metrics/train/loss.
    const fs::path metrics = directory / "metrics";
    layout.watchedDirectories.push_back(metrics);
    std::error_code error;
    for (const fs::directory_entry& item : fs::recursive_directory_iterator(metrics, error)) {
        if (item.is_directory(error)) {
            layout.watchedDirectories.push_back(item.path());
        } else if (const std::string file = item.path().filename();
                   item.is_regular_file(error) && file.front() != '.') {
            const std::string key = item.path().native().substr(metrics.native().size() + 1);
            layout.scan.runs[""].emplace_back(makeLogFile(item.path(), formats::mlflowMetric)).prefix =
                key.substr(0, key.size() - file.size());
        }
    }
    if (meta.contains("status")) {
        layout.scan.settingsFiles.push_back(directory / "meta.yaml");
    }
    if (hasSubdirectory(layout, directory / "params")) {
        layout.scan.settingsFiles.push_back(directory / "params");
    }
    // Logs in artifacts/ are duplicates, unless the run has no metrics.
    std::erase_if(layout.scan.subdirectories, [&](const fs::path& subdirectory) {
        return subdirectory.filename() != "artifacts" || layout.scan.runs.contains("");
    });
    return layout.isRun = true;
}

/// The name of `directory` without Catalyst's "_log" suffix.
std::string getSplitName(const fs::path& directory)
{
    constexpr std::string_view suffix = "_log";
    const std::string name = directory.filename();
    return name.substr(0, name.size() - (name.ends_with(suffix) ? suffix.size() : 0));
}

/// Merges Keras's train/ and validation/, and Catalyst's train_log/, valid_log/ and _base_log/.
void mergeSplitDirectories(DirectoryLayout& layout)
{
    const std::vector<fs::path>& subdirectories = layout.scan.subdirectories;
    const auto isTrainingDirectory = [](const fs::path& path) {
        return getSplitName(path) == getDataSplitName(DataSplit::Train);
    };
    const auto trainingDirectory = std::ranges::find_if(subdirectories, isTrainingDirectory);
    const std::vector<LogFile> trainingLogs =
        trainingDirectory == subdirectories.end() ? std::vector<LogFile>() : findEventFiles(*trainingDirectory);
    if (trainingLogs.empty()) {
        return;
    }
    const std::size_t initialMergedCount = layout.mergedPaths.size();
    for (const fs::path& subdirectory : subdirectories) {
        const std::string name = getSplitName(subdirectory);
        if (isHeldOutSplit(name) || isOneOf(name, {"_base", "_epoch_"})) {
            mergeIntoRun(layout, findEventFiles(subdirectory), name.front() == '_' ? "" : name + '/');
        }
    }
    // Other tools use "train" as a run name; only TensorFlow uses the .v2 extension.
    if (layout.mergedPaths.size() > initialMergedCount || trainingLogs.front().path.extension() == ".v2") {
        mergeIntoRun(layout, trainingLogs, "train/");
    }
}

/// SummaryWriter.add_hparams() writes to a subdirectory named by timestamp. Subdirectories with different settings are
/// the trials of a sweep, and remain separate runs.
void mergeHparamsDirectories(DirectoryLayout& layout)
{
    std::vector<std::vector<LogFile>> logsByCall;
    for (const fs::path& subdirectory : layout.scan.subdirectories) {
        if (layout.scan.runs.contains("") && startsWithPattern(subdirectory.filename().native(), "9999999999.9")) {
            logsByCall.push_back(findEventFiles(subdirectory));
        }
    }
    const auto readSettings = [](const std::vector<LogFile>& logs) {
        try {
            return logs.empty() ? Properties()
                                : formats::tensorBoardEvents.readFile(logs.front().path, {}).info.settings;
        } catch (const Error&) {
            return Properties();
        }
    };
    if (logsByCall.size() > 1 &&
        std::ranges::any_of(logsByCall, [&, firstSettings = readSettings(logsByCall.front())](const auto& logs) {
            return readSettings(logs) != firstSettings;
        })) {
        return;
    }
    for (const std::vector<LogFile>& logs : logsByCall) {
        mergeIntoRun(layout, logs, "", "hparam");
    }
}

/// The first log_history entry, which is equal for all trainer_state.json files of one training.
std::string readFirstHistoryEntry(const fs::path& state)
{
    constexpr std::size_t headBytes = 4096;
    const std::string head = readFileHead(state, headBytes);
    const std::size_t begin = std::min(head.find("\"log_history\""), head.size());
    std::string entry = head.substr(begin, head.find_first_of("}]", begin) - begin);
    std::erase_if(entry, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
    return entry.find('{') == std::string::npos ? "" : entry;
}

/// Each checkpoint-N of a Trainer has the history up to step N. A checkpoint of another training remains a separate
/// run.
void mergeCheckpointStates(const fs::path& directory, DirectoryLayout& layout)
{
    std::vector<LogFile> states;
    for (const fs::path& subdirectory : layout.scan.subdirectories) {
        if (startsWithPattern(subdirectory.filename().native(), "checkpoint-9") &&
            isRegularFile(subdirectory / "trainer_state.json")) {
            states.push_back(makeLogFile(subdirectory / "trainer_state.json", formats::json));
        }
    }
    if (states.empty()) {
        return;
    }
    std::vector<LogFile>& runLogs = layout.scan.runs[""];
    if (std::erase_if(runLogs, [&](const LogFile& log) { return log.path == directory / "trainer_state.json"; }) > 0) {
        states.push_back(makeLogFile(directory / "trainer_state.json", formats::json));
    }
    const std::string firstEntry = readFirstHistoryEntry(states.back().path);
    std::erase_if(states,
                  [&](const LogFile& state) { return !isOneOf(readFirstHistoryEntry(state.path), {firstEntry, ""}); });
    std::set<fs::path> mergedDirectories;
    for (const LogFile& state : states) {
        mergedDirectories.insert(state.path.parent_path());
    }
    std::erase_if(layout.scan.subdirectories,
                  [&](const fs::path& subdirectory) { return mergedDirectories.contains(subdirectory); });
    runLogs.push_back(*std::ranges::max_element(states.rbegin(), states.rend(), {}, &LogFile::size));
}

/// A Trainer's runs/DATE_HOST has the same points as trainer_state.json, and is written earlier.
void mergeTrainerEvents(const fs::path& directory, DirectoryLayout& layout)
{
    const auto mainRun = layout.scan.runs.find("");
    const auto isState = [](const LogFile& log) { return log.path.filename() == "trainer_state.json"; };
    if (mainRun == layout.scan.runs.end() || std::ranges::none_of(mainRun->second, isState) ||
        !hasSubdirectory(layout, directory / "runs")) {
        return;
    }
    for (LogFile& log : mainRun->second) {
        log.fallbackLevel = std::max(log.fallbackLevel, 1);
    }
    for (const fs::path& launch : scanDirectory(directory / "runs").subdirectories) {
        if (isTrainerRunDirectory(launch)) {
            mergeIntoRun(layout, findEventFiles(launch), "");
        }
    }
    std::ranges::stable_sort(mainRun->second, {}, [](const LogFile& log) { return log.path.filename(); });
}

/// A single text log next to a logger's files belongs to that run, regardless of its name.
void mergeConsoleOutput(DirectoryLayout& layout)
{
    auto& runs = layout.scan.runs;
    if (runs.size() == 2 && runs.contains("") && runs.begin()->second.front().format != &formats::textLog &&
        runs.rbegin()->second.size() == 1 && runs.rbegin()->second.front().format == &formats::textLog) {
        runs[""].push_back(runs.rbegin()->second.front());
        runs.erase(std::prev(runs.end()));
    }
}

/// Hydra stores the configuration at the root of its output directory, and loggers write to subdirectories.
void addHydraConfig(fs::path directory, DirectoryLayout& layout)
{
    constexpr int maxLevelCount = 4;
    for (int level = 0; level < maxLevelCount; ++level, directory = directory.parent_path()) {
        if (const fs::path config = directory / ".hydra/config.yaml"; isRegularFile(config)) {
            layout.scan.settingsFiles.insert(layout.scan.settingsFiles.begin(), config);
            return;
        }
    }
}

} // namespace

std::string parseWandbRunId(const fs::path& directory)
{
    constexpr std::string_view pattern = "run-99999999_999999-";
    std::string name = directory.filename();
    for (const std::string_view mode : {"offline-", "dry"}) {
        name.erase(0, name.starts_with(mode) ? mode.size() : 0);
    }
    return startsWithPattern(name, pattern) ? name.substr(pattern.size()) : "";
}

bool isTrainerRunDirectory(const fs::path& directory)
{
    return startsWithPattern(directory.filename().native(), "AAA99_99-99-99_");
}

DirectoryLayout detectLayout(const fs::path& directory)
{
    DirectoryLayout layout{scanDirectory(directory)};
    try {
        if (applyWandbLayout(directory, layout) || applyMlflowLayout(directory, layout)) {
            return layout;
        }
        applyFrameworkLayouts(directory, layout);
        mergeHparamsDirectories(layout);
        mergeSplitDirectories(layout);
        mergeCheckpointStates(directory, layout);
        mergeTrainerEvents(directory, layout);
    } catch (const std::runtime_error& error) {
        layout.scan.warnings.push_back(toMessage(error));
    }
    std::erase_if(layout.scan.runs, [](const auto& run) { return run.second.empty(); });
    mergeConsoleOutput(layout);
    if (!layout.scan.runs.empty()) {
        addHydraConfig(directory, layout);
    }
    return layout;
}

} // namespace rundiff

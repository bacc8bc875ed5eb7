// The subcommands of `rundiff`. Each returns the exit status, and throws Error on failure.
#pragma once

#include "core/report/bugreport.h"
#include "core/store/workspace.h"

namespace rundiff::cli {

/// 0 to 2 follow diff(1). `record` returns the exit status of its command instead.
enum ExitStatus : int { Success = 0, Diverged = 1, Failure = 2, Undecided = 3 };

/// The parsed command line. Each subcommand reads only its own fields.
struct CommandArguments {
    /// Paths, or names of runs.
    std::vector<std::string> runs;
    /// The runs after --vs.
    std::vector<std::string> groupBRuns;
    /// The recipe of `train`, or the run of a command that takes one.
    std::string target;
    std::string name;
    std::vector<std::string> settings;
    /// The settings of --unset.
    std::vector<std::string> unsetSettings;
    /// The arguments after "--".
    std::vector<std::string> command;
    /// --against: the lockstep leader.
    std::string leaderName;
    /// The environments that `bisect` searches.
    std::vector<std::string> interpreters;
    bool untilDiverged = false;
    bool lockstep = false;
    bool overwrite = false;
    bool trust = false;
    std::vector<std::string> metrics;
    std::vector<std::string> pairs;
    /// The assignments of --map.
    std::vector<std::string> modulePairs;
    /// The options of `replay`, and of `check --replay`.
    bool replay = false;
    std::optional<std::int64_t> step;
    std::optional<std::string> module;
    std::string reproducerDirectory;
    std::optional<double> diskBudgetGigabytes;
    int seedCount = 1;
    bool json = false;
    bool markdown = false;
    bool exportAll = false;
    bool exportRaw = false;
    /// The hidden options of the Python API; see pythonoutput.h.
    bool exportBinary = false;
    bool render = false;
    bool preview = false;
    /// "point" or "comma", for `import`.
    std::string decimalMark;
    /// The image file of `plot`, or the JUnit file of `compare`.
    std::string outputFile;
    std::string reportFile;
    bool logScale = false;
    bool heatMap = false;
    std::string phase;
    std::string smoothing;
    std::string size;
    /// Empty unless --language was given.
    std::string language;
};

ExitStatus runImportCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus previewImport(const Workspace& workspace, const CommandArguments& arguments, char decimalMark);
ExitStatus runAttachCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runListCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runRenameCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runDeleteCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runExportCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runCompareCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runCheckCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runReplayCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runTrainCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runRecordCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runRerunCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runBisectCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runSettingsCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runOpenCommand(const Workspace& workspace, const CommandArguments& arguments);
ExitStatus runPlotCommand(const Workspace& workspace, const CommandArguments& arguments);

/// Throws Error if --junit or --report names a file that must not be overwritten.
void checkComparisonOutputs(const Workspace& workspace, const CommandArguments& arguments);

/// Renders a report's charts off screen with rundiff-gui. On failure, prints a warning and returns an empty string.
std::string drawCharts(const Workspace& workspace, const ReportSection& part);

} // namespace rundiff::cli

// The subcommands that execute rundiff-gui: open and plot.
#include "app/cli/commands.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/ingest/inputguard.h"
#include "translations/translations.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

#include <cstdlib>

#include <unistd.h>

namespace rundiff::cli {
namespace {

std::filesystem::path getGuiPath()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "rundiff-gui";
}

[[noreturn]] void execGui(const Workspace& workspace, std::vector<std::string> guiArguments)
{
    const std::filesystem::path gui = getGuiPath();
    guiArguments.insert(guiArguments.begin(), {gui, "--workspace", workspace.getDirectory()});
    std::vector<char*> argv;
    argv.reserve(guiArguments.size() + 1);
    for (std::string& argument : guiArguments) {
        argv.push_back(argument.data());
    }
    argv.push_back(nullptr);
    ::execv(gui.c_str(), argv.data());
    throw Error(translate("Terminal", "Cannot start %1: %2").arg(gui, describeErrno()));
}

bool isVariableSet(const char* variable)
{
    const char* value = std::getenv(variable);
    return value && *value;
}

} // namespace

ExitStatus runOpenCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    for (const std::string& path : arguments.runs) {
        if (std::error_code ignoredError; !std::filesystem::exists(path, ignoredError)) {
            throw Error(
                translate("Terminal", "\"%1\" is neither a command nor a file or directory. See \"rundiff --help\".")
                    .arg(path));
        }
    }
    // Qt aborts if there is no display.
    if (!isVariableSet("DISPLAY") && !isVariableSet("WAYLAND_DISPLAY") && !isVariableSet("QT_QPA_PLATFORM")) {
        throw Error(translate(
            "Terminal",
            "Cannot open the window: DISPLAY and WAYLAND_DISPLAY are not set. See \"rundiff --help\" for commands that need no display."));
    }
    std::vector<std::string> guiArguments{"--language=" + arguments.language, "--"};
    guiArguments.insert(guiArguments.end(), arguments.runs.begin(), arguments.runs.end());
    execGui(workspace, guiArguments);
}

ExitStatus runPlotCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    requireNotInput(arguments.outputFile, workspace, {arguments.runs.begin(), arguments.runs.end()});
    std::vector<std::string> guiArguments{"--plot=" + arguments.outputFile, "--language=" + arguments.language};
    for (const std::string& metric : arguments.metrics) {
        guiArguments.push_back("--metric=" + metric);
    }
    for (const std::string& pair : arguments.pairs) {
        guiArguments.push_back("--pair=" + pair);
    }
    for (const std::string& modulePair : arguments.modulePairs) {
        guiArguments.push_back("--map=" + modulePair);
    }
    if (arguments.logScale) {
        guiArguments.emplace_back("--log");
    }
    if (arguments.heatMap) {
        guiArguments.emplace_back("--trace");
    }
    if (!arguments.phase.empty()) {
        guiArguments.push_back("--phase=" + arguments.phase);
    }
    if (!arguments.smoothing.empty()) {
        guiArguments.push_back("--smoothing=" + arguments.smoothing);
    }
    if (!arguments.size.empty()) {
        guiArguments.push_back("--size=" + arguments.size);
    }
    guiArguments.emplace_back("--");
    for (const RunEntry& run : RunResolver(workspace).resolveRuns(arguments.runs)) {
        guiArguments.push_back(run.id);
    }
    ::setenv("QT_QPA_PLATFORM", "offscreen", 1);
    execGui(workspace, guiArguments);
}

std::string drawCharts(const Workspace& workspace, const ReportSection& part)
{
    const QTemporaryDir directory;
    QFile imageFile(directory.filePath("charts.png"));
    QStringList guiArguments{"--workspace",     workspace.getDirectory().c_str(), "--plot", imageFile.fileName(),
                             "--baseline-runs", QString::number(part.a.size())};
    const auto addArgument = [&](const std::string& argument) { guiArguments << QString::fromStdString(argument); };
    addArgument("--language=" + std::string(getCurrentLanguage().code));
    if (const auto step = findMarkerStep(part.diagnosis.comparison)) {
        addArgument("--divergence=" + std::to_string(*step));
    }
    if (shouldShowHeatMap(part)) {
        addArgument("--trace");
    }
    for (const std::string& metric : selectChartMetrics(part.diagnosis)) {
        addArgument("--metric=" + metric);
    }
    for (const auto& [metricA, metricB] : part.options.pairs) {
        addArgument("--pair=" + formatAssignment(metricA, metricB));
    }
    for (const auto& [moduleA, moduleB] : part.options.modulePairs) {
        addArgument("--map=" + formatAssignment(moduleA, moduleB));
    }
    addArgument("--");
    for (const std::vector<RunInfo>* side : {&part.a, &part.b}) {
        std::ranges::for_each(*side, addArgument, &RunInfo::id);
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_QPA_PLATFORM", "offscreen");
    QProcess gui;
    gui.setProcessEnvironment(environment);
    gui.start(getGuiPath().c_str(), guiArguments);
    if (!gui.waitForFinished(-1) || gui.exitCode() != 0 || !imageFile.open(QIODevice::ReadOnly)) {
        const QString errorOutput = QString::fromUtf8(gui.readAllStandardError()).trimmed();
        printWarning(translate("Terminal", "The report has no charts: %1")
                         .arg((errorOutput.isEmpty() ? gui.errorString() : errorOutput).toStdString()));
        return {};
    }
    return imageFile.readAll().toStdString();
}

} // namespace rundiff::cli

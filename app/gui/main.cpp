// rundiff-gui: opens the window, or with --plot writes its charts to a file.
#include "core/base/error.h"
#include "core/base/escaping.h"
#include "core/base/stringlist.h"
#include "core/base/version.h"
#include "translations/translations.h"
#include "widgets/charts/plot.h"
#include "widgets/language.h"
#include "widgets/mainwindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QRegularExpression>

#include <iostream>

using namespace rundiff;

namespace {

constexpr int errorExitStatus = 2;

void addOptions(QCommandLineParser& parser)
{
    const auto translateText = [](const TranslatableString& source) { return QString::fromStdString(source.str()); };
    parser.setApplicationDescription(
        translateText(translate("Gui", "The Rundiff GUI, started by `rundiff` and `rundiff plot`.")));
    parser.addPositionalArgument(
        "paths", translateText(translate("Gui", "Logs to import, or with --plot the names of runs.")), "[PATH...]");
    parser.addOptions({
        {{"h", "help"}, translateText(translate("Gui", "Show this help."))},
        {"version", translateText(translate("Gui", "Show the version."))},
        {"workspace", translateText(translate("Gui", "The workspace directory.")), "DIR"},
        {"language", translateText(translate("Gui", "The language for this invocation: en, de or zh_CN.")), "L"},
        {"plot",
         translateText(translate("Gui", "Write the charts to a .png, .svg or .pdf file without opening a window.")),
         "FILE"},
        {"metric", translateText(translate("Gui", "Plot only this metric; may be repeated.")), "NAME"},
        {"pair", translateText(translate("Gui", "Pair the baseline's metric A with metric B of the other runs.")),
         "A=B"},
        {"map", translateText(translate("Gui", "Pair the baseline's module A with module B of the other run.")), "A=B"},
        {"log", translateText(translate("Gui", "Plot on a logarithmic scale."))},
        {"trace", translateText(translate("Gui", "Plot the heat map of two traced runs."))},
        {"phase", translateText(translate("Gui", "Plot the heat map of this phase only.")), "NAME"},
        {"smoothing", translateText(translate("Gui", "The smoothing factor, in [0, 1).")), "X", "0"},
        {"baseline-runs",
         translateText(
             translate("Gui", "Plot the first N runs as one band and the rest as another, without a verdict.")),
         "N"},
        {"divergence", translateText(translate("Gui", "Step to mark in the charts; requires --baseline-runs.")),
         "STEP"},
        {"size", translateText(translate("Gui", "The plot's size in pixels.")), "WxH"},
    });
}

Phase parsePhase(const std::string& name)
{
    std::string names;
    for (int phaseIndex = 0; phaseIndex < static_cast<int>(Phase::Logging); ++phaseIndex) {
        if (getPhaseName(static_cast<Phase>(phaseIndex)) == name) {
            return static_cast<Phase>(phaseIndex);
        }
        appendToList(names, getPhaseName(static_cast<Phase>(phaseIndex)));
    }
    throw Error(translate("Gui", "--phase must be one of %1, not \"%2\".").arg(names, name));
}

PlotRequest parsePlotRequest(const QCommandLineParser& parser)
{
    PlotRequest request{.options = {.logY = parser.isSet("log")}, .includesHeatMap = parser.isSet("trace")};
    if (parser.isSet("phase")) {
        request.phase = parsePhase(parser.value("phase").toStdString());
    }
    std::ranges::transform(parser.positionalArguments(), std::back_inserter(request.runs), &QString::toStdString);
    std::ranges::transform(parser.values("metric"), std::back_inserter(request.metrics), &QString::toStdString);
    for (const QString& pair : parser.values("pair")) {
        if (!pair.contains('=')) {
            throw Error(translate("Gui", "--pair must have the form A=B, not \"%1\".").arg(pair.toStdString()));
        }
        request.pairs[pair.section('=', 0, 0).toStdString()] = pair.section('=', 1).toStdString();
    }
    std::vector<std::string> moduleAssignments;
    std::ranges::transform(parser.values("map"), std::back_inserter(moduleAssignments), &QString::toStdString);
    request.modulePairs = parseModulePairs(moduleAssignments);
    bool isNumber = false;
    request.options.smoothing = parser.value("smoothing").toDouble(&isNumber);
    const bool isInRange = request.options.smoothing >= 0 && request.options.smoothing < 1;
    if (!isNumber || !isInRange) {
        throw Error(translate("Gui", "--smoothing must be a number in [0, 1), not \"%1\".")
                        .arg(parser.value("smoothing").toStdString()));
    }
    if (parser.isSet("size")) {
        const auto match = QRegularExpression("^([1-9][0-9]{0,3})x([1-9][0-9]{0,3})$").match(parser.value("size"));
        if (!match.hasMatch()) {
            throw Error(
                translate("Gui",
                          "--size must be WIDTHxHEIGHT in pixels, each below 10000, such as 1200x800, not \"%1\".")
                    .arg(parser.value("size").toStdString()));
        }
        request.size = {match.captured(1).toInt(), match.captured(2).toInt()};
    }
    request.baselineRunCount = parser.value("baseline-runs").toUInt();
    if (parser.isSet("divergence")) {
        request.divergenceStep = parser.value("divergence").toLongLong();
    }
    return request;
}

int runApplication(const QCommandLineParser& parser)
{
    // --plot is command line output, so it ignores the language selected in the window's menu.
    const std::string languageCode = parser.value("language").toStdString();
    const QString fontError = applyLanguage(!languageCode.empty()  ? parseLanguage(languageCode)
                                            : parser.isSet("plot") ? getSystemLanguage()
                                                                   : getPreferredLanguage());
    const Workspace workspace(parser.isSet("workspace") ? std::filesystem::path(parser.value("workspace").toStdString())
                                                        : Workspace::getDefaultDirectory());
    if (parser.isSet("plot")) {
        std::cerr << (fontError.isEmpty() ? "" : fontError.toStdString() + '\n');
        validateImagePath(parser.value("plot"));
        saveImage(loadChartExport(workspace, parsePlotRequest(parser)), parser.value("plot"));
        return 0;
    }
    // On the heap, because switching workspaces closes this window while the application keeps running.
    auto* window = new MainWindow(workspace);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->getController().importer.queueImport(parser.positionalArguments());
    window->show();
    if (!fontError.isEmpty()) {
        Q_EMIT window->getController().errorOccurred(fontError);
    }
    return QApplication::exec();
}

/// Needs no display. Returns an exit status for --help, --version and invalid arguments.
std::optional<int> parseArguments(QCommandLineParser& parser, int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    installTranslations();
    addOptions(parser);
    if (!parser.parse(QCoreApplication::arguments())) {
        std::cerr << "rundiff: " << parser.errorText().toStdString() << '\n';
        return errorExitStatus;
    }
    if (parser.isSet("help") || parser.isSet("version")) {
        std::cout << (parser.isSet("help") ? parser.helpText().toStdString()
                                           : "rundiff-gui " + std::string(getVersion()) + '\n');
        return 0;
    }
    return std::nullopt;
}

} // namespace

int main(int argc, char** argv)
{
    QCommandLineParser parser;
    if (const auto status = parseArguments(parser, argc, argv)) {
        return *status;
    }
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("rundiff");
    QApplication::setApplicationName("rundiff");
    QApplication::setDesktopFileName("rundiff");
    installTranslations();
    try {
        return runApplication(parser);
    } catch (const std::exception& error) {
        std::cerr << "rundiff: " << escapeUnprintable(localizeMessage(toMessage(error))) << '\n';
        return errorExitStatus;
    }
}

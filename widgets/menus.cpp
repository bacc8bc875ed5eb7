#include "widgets/menus.h"

#include "core/base/version.h"
#include "core/settings/recipes.h"
#include "widgets/actions.h"
#include "widgets/charts/chartgrid.h"
#include "widgets/dialogs/patterndialog.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/language.h"
#include "widgets/mainwindow.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace rundiff {
namespace {

void openWorkspace(MainWindow& window, const QString& directory)
{
    window.getController().tryAction([&] { window.switchWorkspace(Workspace(directory.toStdString())); });
}

void addRecentWorkspaces(QMenu& menu, MainWindow& window)
{
    constexpr int maxRecentCount = 10;
    const QString currentDirectory =
        toQString(window.getController().workspaceModel.getWorkspace().getDirectory().string());
    QSettings settings;
    QStringList otherDirectories = settings.value("recentWorkspaces").toStringList();
    otherDirectories.removeAll(currentDirectory);
    settings.setValue("recentWorkspaces", QStringList{currentDirectory} + otherDirectories.mid(0, maxRecentCount));
    menu.setObjectName("recentWorkspaces");
    for (const QString& directory : otherDirectories) {
        if (QFileInfo::exists(directory)) {
            menu.addAction(toMenuText(directory), &window, [&window, directory] { openWorkspace(window, directory); });
        }
    }
    menu.setDisabled(menu.isEmpty());
}

void addLogActions(QMenu& menu, MainWindow& window)
{
    AppController& controller = window.getController();
    QAction* followAction = makeAction(&menu, "followLogs", MainWindow::tr("Follow &Growing Logs"), {},
                                       [&](bool isChecked) { controller.logWatcher.setPaused(!isChecked); });
    followAction->setCheckable(true);
    followAction->setChecked(true);
    makeAction(&menu, "addPattern", MainWindow::tr("Import a Text Log with a &Pattern…"), {}, [&] {
        promptFiles(&window, MainWindow::tr("Text Logs"), [&](const QStringList& files) {
            auto* dialog = new PatternDialog(&window, files.front());
            QObject::connect(dialog, &QDialog::accepted, &controller,
                             [&, files] { controller.importer.queueImport(files); });
            dialog->open();
        });
    });
    QAction* attachAction =
        makeAction(&menu, "attach", MainWindow::tr("&Attach Settings or Packages to the Run…"), {}, [&] {
            const RunEntry run = controller.getCurrentRun()->getEntry();
            promptFiles(&window, MainWindow::tr("Attach to %1").arg(toQString(run.name)),
                        [&, run](const QStringList& paths) {
                            std::vector<std::filesystem::path> files;
                            std::ranges::transform(paths, std::back_inserter(files), &QString::toStdString);
                            controller.workspaceModel.modifyWorkspace(
                                [run, files](const Workspace& workspace) { attachMetadata(workspace, run, files); });
                        });
        });
    QObject::connect(&menu, &QMenu::aboutToShow, attachAction,
                     [&, attachAction] { attachAction->setEnabled(controller.getCurrentRun() != nullptr); });
}

void fillFileMenu(QMenu& menu, MainWindow& window)
{
    Importer& importer = window.getController().importer;
    makeAction(&menu, "openFolder", MainWindow::tr("&Open Log Directory…"), QKeySequence::Open, [&] {
        promptDirectory(&window, MainWindow::tr("Open Log Directory"),
                        [&](const QString& directory) { importer.queueImport({directory}); });
    })->setIconText(MainWindow::tr("Open Log Directory…"));
    makeAction(&menu, "openFiles", MainWindow::tr("Open Log &Files…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [&] {
        promptFiles(&window, MainWindow::tr("Open Log Files"),
                    [&](const QStringList& files) { importer.queueImport(files); });
    });
    makeAction(&menu, "reimport", MainWindow::tr("Re&load Logs of Shown Runs"), QKeySequence::Refresh, [&] {
        QStringList sources;
        for (const RunInfo* run : getRunInfos(window.getController().runSelection.getPlottedRuns().runs)) {
            if (!run->source.empty() && run->status == RunStatus::Imported) {
                const std::filesystem::path path = findReloadPath(run->source);
                sources << toQString(path.empty() ? run->source : path.string());
            }
        }
        importer.queueImport(sources);
    });
    addLogActions(menu, window);
    menu.addSeparator();
    makeAction(&menu, "openWorkspace", MainWindow::tr("Open or Create a &Workspace…"), {}, [&] {
        promptDirectory(&window, MainWindow::tr("Workspace"),
                        [&](const QString& directory) { openWorkspace(window, directory); });
    });
    addRecentWorkspaces(*menu.addMenu(MainWindow::tr("&Recent Workspaces")), window);
    menu.addSeparator();
    makeAction(&menu, "quit", MainWindow::tr("&Quit"), Qt::CTRL | Qt::Key_Q, &QApplication::closeAllWindows);
}

void fillChartsMenu(QMenu& menu, const MenuContents& contents)
{
    menu.addActions(contents.charts);
    menu.addSeparator();
    QMenu* chartMenu = menu.addMenu(MainWindow::tr("This &Chart"));
    // Shows the actions of the focused chart, else of the first visible chart.
    QObject::connect(&menu, &QMenu::aboutToShow, chartMenu, [chartMenu, grid = contents.grid] {
        const std::vector<ChartCard*> cards = grid->getVisibleCards();
        const auto focusedCard = std::ranges::find(cards, grid->window()->focusWidget());
        chartMenu->clear();
        if (!cards.empty()) {
            chartMenu->addActions((focusedCard == cards.end() ? cards.front() : *focusedCard)->actions());
        }
        chartMenu->setDisabled(cards.empty());
    });
    QObject::connect(&menu, &QMenu::aboutToHide, chartMenu, &QMenu::clear, Qt::QueuedConnection);
}

void fillTrainMenu(QMenu& menu, AppController& controller)
{
    QMenu* recipes = menu.addMenu(MainWindow::tr("&New Run"));
    recipes->setToolTipsVisible(true);
    for (const Recipe& recipe : getRecipeTable()) {
        recipes
            ->addAction(
                toQString(recipe.name), &controller,
                [&] { controller.launchJobs([&] { return std::vector{planTraining(std::string(recipe.name), {})}; }); })
            ->setToolTip(toQString(recipe.summary.str()));
    }
    makeAction(&menu, "demo", MainWindow::tr("Run the &Demo"), {}, [&] {
        controller.startDemo();
    })->setIconText(MainWindow::tr("Run the Demo"));
    makeAction(&menu, "stopAll", MainWindow::tr("&Stop All Jobs"), Qt::CTRL | Qt::Key_Period,
               [&] { controller.jobs.cancelAll(); });
}

void fillViewMenu(QMenu& menu, const MenuContents& contents)
{
    QMenu* goToMenu = menu.addMenu(MainWindow::tr("&Go To"));
    makeAction(goToMenu, "goToCharts", MainWindow::tr("Charts"), Qt::ALT | Qt::Key_0, [grid = contents.grid] {
        const std::vector<ChartCard*> cards = grid->getVisibleCards();
        (cards.empty() ? static_cast<QWidget*>(grid) : cards.front())->setFocus(Qt::ShortcutFocusReason);
    });
    goToMenu->addActions(contents.focusActions);
    menu.addSeparator();
    menu.addActions(contents.panes);
    menu.addSeparator();
    auto* themes = new QActionGroup(&menu);
    for (const auto& [theme, name, text] : {std::tuple{Theme::System, "system", MainWindow::tr("&System Theme")},
                                            {Theme::Light, "light", MainWindow::tr("&Light")},
                                            {Theme::Dark, "dark", MainWindow::tr("&Dark")}}) {
        QAction* action = themes->addAction(makeAction(&menu, name, text, {}, [theme, name] {
            QApplication::setPalette(makePalette(theme));
            QSettings().setValue("theme", name);
        }));
        action->setCheckable(true);
        if (QSettings().value("theme", "system") == name) {
            action->trigger();
        }
    }
}

/// QMessageBox's static functions run a nested event loop, during which the window may be destroyed.
void showMessageBox(MainWindow& window, const QString& title, const QString& text)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Ok, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

void fillHelpMenu(QMenu& menu, MainWindow& window)
{
    makeAction(&menu, "gestures", MainWindow::tr("&Mouse and Keyboard Controls"), QKeySequence::HelpContents, [&] {
        showMessageBox(window, MainWindow::tr("Mouse and Keyboard Controls"),
                       MainWindow::tr("<table cellspacing=6>"
                                      "<tr><td>Zoom<td>drag a box, Ctrl+wheel, or + and −"
                                      "<tr><td>Pan<td>Shift+drag, the middle button, or Shift+arrow"
                                      "<tr><td>Reset<td>double-click, or Ctrl+0"
                                      "<tr><td>Read values<td>hover, or the left and right arrows"
                                      "<tr><td>Pin, maximize<td>P, M"
                                      "<tr><td>Copy, save, pair<td>right-click, or the menu key"
                                      "<tr><td>Select a heat map cell<td>click, or the arrows"
                                      "<tr><td>Label the heat map's rows<td>N</table>"));
    });
    makeAction(&menu, "about", MainWindow::tr("&About Rundiff"), {}, [&] {
        showMessageBox(window, MainWindow::tr("About Rundiff"),
                       MainWindow::tr("Rundiff %1 finds where two training runs diverge.\n"
                                      "It is free software under the GNU General Public License, version 3.\n\n"
                                      "The German and Chinese translations were made by a language model.")
                           .arg(getVersion()));
    });
}

} // namespace

void addMenus(MainWindow& window, const MenuContents& contents)
{
    QMenuBar& bar = *window.menuBar();
    fillFileMenu(*bar.addMenu(MainWindow::tr("&File")), window);
    bar.addMenu(MainWindow::tr("&Runs"))->addActions(contents.runs);
    fillChartsMenu(*bar.addMenu(MainWindow::tr("&Charts")), contents);
    QMenu& train = *bar.addMenu(MainWindow::tr("&Train"));
    train.addActions(contents.train);
    fillTrainMenu(train, window.getController());
    QMenu& view = *bar.addMenu(MainWindow::tr("&View"));
    fillViewMenu(view, contents);
    view.addSeparator();
    //: Keep the English word too, so that users can find this menu in a language that they cannot read.
    fillLanguageMenu(*view.addMenu(MainWindow::tr("L&anguage")), window);
    fillHelpMenu(*bar.addMenu(MainWindow::tr("&Help")), window);
}

} // namespace rundiff

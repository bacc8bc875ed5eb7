#include "tests/widgets/windowdriver.h"
#include "widgets/charts/reportsaver.h"
#include "widgets/panes/runsmodel.h"
#include "widgets/state/savedview.h"

#include <QAccessible>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QJsonDocument>
#include <QLineEdit>
#include <QMenu>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QToolButton>
#include <QTreeView>

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::vector<Run> makeSweepRuns()
{
    const auto makeSweepRun = [](const char* name, double learningRate, double finalLoss) {
        return makeRun(name, {makeCurve("loss", 20, [=](int step) { return step < 10 ? 5 : finalLoss; })},
                       {{"lr", learningRate}, {"model.depth", 3}});
    };
    return {makeSweepRun("run1", 0.01, 10), makeSweepRun("run2", 0.1, 2), makeSweepRun("run10", 1e-5, 3)};
}

QStringList getHeaderTitles(const WindowDriver& driver)
{
    const QAbstractItemModel& model = *driver.findWidget<QTreeView>("runs")->model();
    QStringList titles;
    for (int column = RunsModel::FixedColumnCount; column < model.columnCount(); ++column) {
        titles << model.headerData(column, Qt::Horizontal).toString();
    }
    return titles;
}

void clickHeader(WindowDriver& driver, int column)
{
    auto* table = driver.findWidget<QTreeView>("runs");
    table->scrollTo(table->model()->index(0, column));
    driver.clickWidget(table->header()->viewport(), QPointF(table->header()->sectionViewportPosition(column) + 30, 8));
}

void clickCheckBox(WindowDriver& driver, const QString& name)
{
    auto* table = driver.findWidget<QTreeView>("runs");
    const QRect cell = table->visualRect(driver.findRow(name));
    driver.clickWidget(table->viewport(), QPointF(cell.left() + 10, cell.center().y()));
}

QColor getRunColor(const WindowDriver& driver, const QString& name)
{
    return driver.findRow(name).data(Qt::DecorationRole).value<QColor>();
}

} // namespace

class PanesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tableSortsBySettingsAndLastValues()
    {
        WindowDriver driver(makeSweepRuns());
        QCOMPARE(getHeaderTitles(driver), (QStringList{"lr", "loss"}));
        QCOMPARE(driver.getRowNames(), (QStringList{"run1", "run2", "run10"}));
        clickHeader(driver, RunsModel::FixedColumnCount);
        QCOMPARE(driver.getRowNames(), (QStringList{"run10", "run1", "run2"}));
        clickHeader(driver, RunsModel::FixedColumnCount + 1);
        QCOMPARE(driver.getRowNames(), (QStringList{"run2", "run10", "run1"}));
        QCOMPARE(driver.findRow("run2").siblingAtColumn(RunsModel::FixedColumnCount + 1).data(), "2");
    }

    void tableFiltersByNameAndSetting()
    {
        WindowDriver driver(makeSweepRuns());
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        driver.typeText("RUN1");
        QCOMPARE(driver.getRowNames(), (QStringList{"run1", "run10"}));
        driver.typeText("lr=0.1");
        QCOMPARE(driver.getRowNames(), QStringList{"run2"});
    }

    void filteringDoesNotReselectDeselectedRun()
    {
        WindowDriver driver(makeSweepRuns());
        driver.clickCell(driver.findRow("run1"));
        driver.clickCell(driver.findRow("run2"), Qt::ControlModifier);
        driver.clickCell(driver.findRow("run2"), Qt::ControlModifier);
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        driver.typeText("run");
        QCOMPARE(driver.findWidget<QTreeView>("runs")->selectionModel()->selectedRows(RunsModel::Name),
                 QModelIndexList{driver.findRow("run1")});
    }

    void externalRunDoesNotReplaceShownRuns()
    {
        std::vector<Run> runs;
        runs.reserve(24);
        for (int index = 0; index < 24; ++index) {
            runs.push_back(
                makeRun(std::string(1, static_cast<char>('a' + index)), {makeCurve("loss", 20, computeLoss)}));
        }
        WindowDriver driver(runs);
        Run liveRun = makeRun("begun", {makeCurve("loss", 5, computeLoss)});
        liveRun.info.status = RunStatus::Running;
        driver.window->getController().workspaceModel.modifyWorkspace(
            [liveRun](const Workspace& workspace) { workspace.saveRun(liveRun); });
        WAIT_UNTIL(driver.window->getController().workspaceModel.getRunIndex().runs.size() == 25);
        QCOMPARE(driver.window->getController().runSelection.getPlottedRuns().runs.size(), 24);
    }

    void hidingRunKeepsOtherColors()
    {
        WindowDriver driver(makeSweepRuns());
        const QColor secondColor = getRunColor(driver, "run2");
        const QColor thirdColor = getRunColor(driver, "run10");
        QVERIFY(secondColor != thirdColor);
        clickCheckBox(driver, "run2");
        QCOMPARE(driver.getLegendLabels(), (QStringList{"run1", "run10"}));
        QCOMPARE(getRunColor(driver, "run10"), thirdColor);
        driver.clickCell(driver.findRow("run2"));
        driver.pressKeys(Qt::Key_Space);
        QCOMPARE(getRunColor(driver, "run2"), secondColor);
        driver.pressKeys(Qt::Key_Return);
        QCOMPARE(driver.getLegendLabels(), QStringList{"run2"});
        QVERIFY(driver.getLabelText("verdict").contains("second run"));
    }

    void starSetsBaselineAndClickSetsComparedRun()
    {
        WindowDriver driver(makeSweepRuns());
        const auto getComparedNames = [&] {
            driver.waitUntilIdle();
            const Comparison& comparison =
                driver.window->getController().diagnosisController.getResult().diagnosis->comparison;
            return comparison.a + " " + comparison.b;
        };
        QCOMPARE(getComparedNames(), "run1 run2");
        driver.clickCell(driver.findRow("run10"));
        QCOMPARE(getComparedNames(), "run1 run10");
        driver.clickCell(driver.findRow("run2").siblingAtColumn(RunsModel::Star));
        QCOMPARE(getComparedNames(), "run2 run1");
        driver.findWidget<QComboBox>("compared")->setFocus();
        driver.pressKeys(Qt::Key_Down);
        QCOMPARE(getComparedNames(), "run2 run10");
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(QApplication::clipboard()->text(), driver.getLabelText("verdict"));
    }

    void nameNotesAndColorAreStored()
    {
        WindowDriver driver(makeSweepRuns());
        driver.clickCell(driver.findRow("run2"));
        driver.pressKeys(Qt::Key_F2);
        driver.typeText("fast\r");
        WAIT_UNTIL(driver.getLegendLabels().contains("fast"));
        driver.pressKeys(Qt::CTRL | Qt::Key_E);
        driver.acceptDialog("too hot");
        WAIT_UNTIL_EQUAL(driver.findRow("fast").siblingAtColumn(RunsModel::Notes).data(), "too hot");

        driver.pressKeys(Qt::CTRL | Qt::Key_K);
        WAIT_UNTIL(QApplication::activeModalWidget());
        QApplication::activeModalWidget()->findChild<QLineEdit*>("qt_colorname_lineedit")->setFocus();
        driver.acceptDialog("#123456");
        WAIT_UNTIL_EQUAL(getRunColor(driver, "fast"), QColor("#123456"));
        QCOMPARE(driver.readStoredInfo("fast").annotations, (Annotations{.notes = "too hot", .color = "#123456"}));
    }

    void duplicateNameIsRejected()
    {
        WindowDriver driver(makeSweepRuns());
        driver.clickCell(driver.findRow("run2"));
        driver.pressKeys(Qt::Key_F2);
        driver.typeText("run1\r");
        WAIT_UNTIL(driver.getLabelText("notice").contains("run1"));
        QCOMPARE(driver.getRowNames(), (QStringList{"run1", "run2", "run10"}));
    }

    void deletingCanBeUndone()
    {
        WindowDriver driver(makeSweepRuns());
        driver.clickCell(driver.findRow("run1"));
        driver.clickCell(driver.findRow("run10"), Qt::ControlModifier);
        driver.pressKeys(Qt::Key_Delete);
        WAIT_UNTIL_EQUAL(driver.getRowNames(), QStringList{"run2"});
        QCOMPARE(driver.workspace.listEntries().size(), 1);
        driver.pressKeys(Qt::CTRL | Qt::Key_Z);
        WAIT_UNTIL_EQUAL(driver.getLegendLabels(), (QStringList{"run1", "run2", "run10"}));
    }

    void manualGroupIsCreatedRenamedAndRemoved()
    {
        WindowDriver driver(makeSweepRuns());
        driver.clickCell(driver.findRow("run2"));
        driver.clickCell(driver.findRow("run10"), Qt::ControlModifier);
        driver.pressKeys(Qt::CTRL | Qt::Key_G);
        driver.acceptDialog("mine");
        WAIT_UNTIL_EQUAL(driver.getLegendLabels(), (QStringList{"run1", "mine ×2"}));
        QCOMPARE(driver.getRowNames(driver.findRow("mine")), (QStringList{"run2", "run10"}));
        QCOMPARE(driver.findRow("mine").siblingAtColumn(RunsModel::Status).data(), "2 runs");
        driver.clickCell(driver.findRow("mine"));
        driver.pressKeys(Qt::Key_F2);
        driver.typeText("ours\r");
        WAIT_UNTIL_EQUAL(driver.getLegendLabels(), (QStringList{"run1", "ours ×2"}));
        driver.clickCell(driver.findRow("ours"));
        driver.pressKeys(Qt::CTRL | Qt::Key_U);
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 3);
    }

    void rerunsNestUnderParentDespiteCycle()
    {
        std::vector<Run> runs = makeSweepRuns();
        runs[1].info.parentId = "run1";
        runs[2].info.parentId = "run10";
        const WindowDriver driver(runs);
        QCOMPARE(driver.getRowNames(), (QStringList{"run1", "run10"}));
        QCOMPARE(driver.getRowNames(driver.findRow("run1")), QStringList{"run2"});
    }

    void differencesListChangedRowsFirst()
    {
        std::vector<Run> runs = makeSweepRuns();
        runs[0].info.packages = {{"numpy", "2"}, {"torch", "2.1"}};
        runs[1].info.packages = {{"numpy", "2"}, {"torch", "2.2"}};
        WindowDriver driver(runs);
        driver.pressKeys(Qt::ALT | Qt::Key_3);
        auto* tree = driver.findWidget<QTreeView>("differences");
        QVERIFY(tree->hasFocus());
        QStringList lines;
        for (QModelIndex row = tree->model()->index(0, 0); row.isValid(); row = tree->indexBelow(row)) {
            const auto getCellText = [&](int column) { return row.siblingAtColumn(column).data().toString(); };
            lines << QStringList{getCellText(0), getCellText(1), getCellText(2)}.join(' ').trimmed();
        }
        QCOMPARE(lines, (QStringList{"Changed", "lr 0.01 0.1", "torch 2.1 2.2", "Settings", "model.depth 3 3",
                                     "Packages", "numpy 2 2"}));
    }

    void diagnosisShowsCausesAndCaveats()
    {
        WindowDriver driver(
            {makeRun("a", {makeCurve("loss", 100, computeLoss), makeCurve("only_here", 100, computeLoss)}),
             makeRun("b",
                     {makeCurve("loss", 100, [](int step) { return step < 40 ? computeLoss(step) : std::nan(""); })})});
        const std::string text = driver.findWidget<QTextBrowser>("diagnosis")->toPlainText().toStdString();
        VERIFY_CONTAINS(text,
                        driver.window->getController().diagnosisController.getResult().diagnosis->causes.at(0).summary);
        VERIFY_CONTAINS(text, "only_here");
    }

    void runsWithoutCommonMetricsGetNoVerdict()
    {
        const WindowDriver driver(
            {makeRun("a", {makeCurve("loss", 9, computeLoss)}), makeRun("b", {makeCurve("reward", 9, computeLoss)})});
        QVERIFY(driver.getLabelText("badge").contains("no verdict"));
        QCOMPARE(driver.getLabelText("verdict").toStdString(),
                 driver.window->getController().diagnosisController.getResult().errorMessage);
    }

    void markupInNamesAndNotesIsEscaped()
    {
        const QString markup = "<b>x<i>&amp;";
        const std::string metric = markup.toStdString() + "loss";
        Run markupRun =
            makeRun(markup.toStdString(), {makeCurve(metric, 50, computeLoss)}, {{"key", markup.toStdString()}});
        markupRun.info.annotations.notes = markup.toStdString();
        WindowDriver driver(
            {markupRun, makeRun("z", {makeCurve(metric, 50, [](int step) { return computeLoss(step) + (step > 9); })},
                                {{"key", 1}})});
        for (const QLabel* label : driver.window->findChildren<QLabel*>()) {
            QVERIFY(!label->text().contains(markup) || label->textFormat() == Qt::PlainText);
        }
        QVERIFY(driver.getLabelText("verdict").contains(markup));
        QVERIFY(driver.findWidget<QTextBrowser>("diagnosis")->toPlainText().contains(markup + "loss"));
        const auto toPlainText = [](const QVariant& tooltip) {
            return QTextDocumentFragment::fromHtml(tooltip.toString()).toPlainText();
        };
        for (const int column : {int{RunsModel::Name}, int{RunsModel::Notes}, int{RunsModel::FixedColumnCount}}) {
            QCOMPARE(toPlainText(driver.findRow(markup).siblingAtColumn(column).data(Qt::ToolTipRole)), markup);
        }
        const QAbstractItemModel& differences = *driver.findWidget<QTreeView>("differences")->model();
        QCOMPARE(toPlainText(differences.index(0, 1, differences.index(0, 0)).data(Qt::ToolTipRole)), markup);
    }

    void viewAndPanesAreRestoredAfterRestart()
    {
        WindowDriver driver(makeSweepRuns());
        clickCheckBox(driver, "run2");
        driver.clickCell(driver.findRow("run10").siblingAtColumn(RunsModel::Star));
        driver.waitUntilIdle();
        driver.scrollWheel(driver.getCard("loss"), {}, 3);
        driver.pressKeys(Qt::CTRL | Qt::Key_L);
        driver.clickMenuPath({"View", "Rerun"});
        const Range zoom = driver.getCard("loss")->getPlotArea().x.getRange();
        const QColor color = getRunColor(driver, "run10");
        driver.reopenWindow();
        QCOMPARE(driver.getLegendLabels(), (QStringList{"run10", "run1"}));
        QCOMPARE(getRunColor(driver, "run10"), color);
        QCOMPARE(driver.getCard("loss")->getPlotArea().x.getRange(), zoom);
        QVERIFY(driver.getCard("loss")->getPlotArea().y.isLogarithmic());
        QVERIFY(!driver.findWidget<QLabel>("rerunTitle")->isVisible());
    }

    void savedViewKeepsItsJsonKeys()
    {
        const QByteArray stored = R"({
            "selection": {"shown": ["x", "y"], "baseline": "y", "compared": "x", "grouped": false,
                          "pairs": {"score": "return"}, "colours": {"x": 3}},
            "charts": {"options": {"axis": "epoch", "smoothing": 0.5, "logX": true, "logY": true,
                                   "ignoreOutliers": true, "showGap": false},
                       "zoom": [1, 2], "zoomedOn": "loss", "heights": {"loss": {"lo": 3, "hi": 4}},
                       "pinned": ["acc"], "maximised": "score", "filter": "^val"}})";
        const WindowDriver driver;
        const auto file = driver.scratch.writeFile("other/window.json", stored.toStdString());
        const Workspace workspace(file.parent_path());
        const SavedView view = loadView(workspace);
        QCOMPARE(view.selection.baselineId, "y");
        QCOMPARE(view.charts.zoomChart, "loss");
        std::filesystem::remove(file);
        saveView(workspace, view);
        QCOMPARE(QJsonDocument::fromJson(QByteArray::fromStdString(readFile(file))), QJsonDocument::fromJson(stored));
    }

    void recentWorkspaceOpensFromMenu()
    {
        WindowDriver driver(makeSweepRuns());
        driver.workspace = Workspace(driver.scratch / "second");
        driver.reopenWindow();
        QVERIFY(driver.findWidget<QWidget>("welcome")->isVisible());
        driver.clickMenuPath({"File", "Recent Workspaces", QString::fromStdString(driver.scratch / "workspace")});
        QVERIFY(!driver.window->isVisible());
        WAIT_UNTIL(qobject_cast<MainWindow*>(QApplication::activeWindow()));
        driver.window.reset(qobject_cast<MainWindow*>(QApplication::activeWindow()));
        WAIT_UNTIL_EQUAL(driver.getRowNames().size(), 3);
    }

    void tabStopsHaveAccessibleNamesOnSmallScreen()
    {
        std::vector<Run> runs = makeSweepRuns();
        runs[0].info.recipe = "mlp";
        runs[0].info.status = RunStatus::Finished;
        WindowDriver driver(runs);
        QCOMPARE(driver.window->size(), QSize(1280, 720));
        QVERIFY(driver.getCard("loss")->width() > 600 && driver.getCard("loss")->height() > 450);
        QSet<QString> focusedNames;
        for (int iteration = 0; iteration < 100; ++iteration) {
            driver.pressKeys(Qt::Key_Tab);
            QWidget* focusedWidget = QApplication::focusWidget();
            QVERIFY2(!QAccessible::queryAccessibleInterface(focusedWidget)->text(QAccessible::Name).isEmpty(),
                     focusedWidget->metaObject()->className());
            focusedNames << focusedWidget->objectName();
        }
        QVERIFY(focusedNames.contains({"runs", "metricFilter", "smoothing", "compared", "inplace", "rerun"}));
    }

    void causeLinkZoomsToStep()
    {
        const auto computeLossWithNan = [](int step) { return step < 600 ? computeLoss(step) : std::nan(""); };
        WindowDriver driver({makeRun("a", {makeCurve("loss", 1000, computeLoss)}),
                             makeRun("b", {makeCurve("loss", 1000, computeLossWithNan)})});
        auto* text = driver.findWidget<QTextBrowser>("diagnosis");
        QTextCursor linkCursor = text->document()->find("Show step");
        QVERIFY(!linkCursor.isNull());
        driver.clickWidget(text->viewport(), text->cursorRect(linkCursor).center() - QPoint(6, 0));
        const std::optional<Range> zoom = driver.window->getController().chartState.getView().zoom;
        QVERIFY(zoom && zoom->contains(600) && !zoom->contains(100));
    }

    void causeLinkUsesThemeColor()
    {
        const auto computeLossWithNan = [](int step) { return step < 600 ? computeLoss(step) : std::nan(""); };
        WindowDriver driver({makeRun("a", {makeCurve("loss", 1000, computeLoss)}),
                             makeRun("b", {makeCurve("loss", 1000, computeLossWithNan)})});
        for (const auto& [theme, linkColor] : {std::pair("Dark", 0x7db7f5), {"Light", 0x0b57d0}}) {
            driver.clickMenuPath({"View", theme});
            const QTextCursor linkCursor = driver.findWidget<QTextBrowser>("diagnosis")->document()->find("Show step");
            QCOMPARE(linkCursor.charFormat().foreground().color(), QColor(linkColor));
        }
    }

    void reportIsSavedAsHtml()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickWidget(driver.findWidget<QToolButton>("saveReport"));
        driver.acceptDialog(QString::fromStdString(driver.scratch / "saved.html"));
        WAIT_UNTIL(std::filesystem::exists(driver.scratch / "saved.html"));
        VERIFY_CONTAINS(readFile(driver.scratch / "saved.html"), "Diverged at step 600");
        VERIFY_CONTAINS(readFile(driver.scratch / "saved.html"), "data:image/png;base64,iVBOR");
    }

    void pendingReportsAreSavedOnClose()
    {
        WindowDriver driver(makeDivergingPair());
        for (const char* name : {"first.html", "second.html"}) {
            driver.findWidget<ReportSaver>()->saveReportFile(
                driver.window->getController().diagnosisController.getResult(), (driver.scratch / name).c_str());
        }
        driver.window.reset();
        VERIFY_CONTAINS(readFile(driver.scratch / "first.html"), "Diverged at step 600");
        VERIFY_CONTAINS(readFile(driver.scratch / "second.html"), "Diverged at step 600");
    }

    void verdictWithLongGroupNamesFitsThreeLines()
    {
        std::vector<Run> runs;
        for (int seed = 0; seed < 6; ++seed) {
            const std::string name = std::string("experiments/2024/rainbow/DQN_Double_Dueling_") +
                                     (seed < 3 ? "Noisy_PER_N_steps" : "Plain") + "_env_LunarLander-v2_seed_" +
                                     std::to_string(seed);
            runs.push_back(makeRun(name, {makeCurve("loss", 200, [=](int step) {
                                       return computeLoss(step) * (seed < 3 ? 1 : 2) + 0.01 * seed;
                                   })}));
        }
        WindowDriver driver(runs);
        WAIT_UNTIL(driver.findDisplayedComparison() && driver.findDisplayedComparison()->runCountA == 3 &&
                   driver.findDisplayedComparison()->runCountB == 3);
        const auto* label = driver.findWidget<QLabel>("verdict");
        QCOMPARE_LE(label->heightForWidth(label->width()), 3 * label->fontMetrics().lineSpacing() + 4);
        QVERIFY(label->toolTip().contains("LunarLander"));
    }
};

QTEST_MAIN(PanesTest)
#include "panes_test.moc"

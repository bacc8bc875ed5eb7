#include "core/base/version.h"
#include "tests/widgets/windowdriver.h"

#include <QClipboard>
#include <QMessageBox>

using namespace rundiff;
using namespace rundiff::test;

namespace {

Run makeSeededRun(const std::string& name, double learningRate, int seed)
{
    return makeRun(name, {makeCurve("loss", 50, computeLoss)}, {{"lr", learningRate}, {"seed", seed}});
}

/// Returns the text of the message box, or an empty string if none opens.
std::string readAndCloseMessageBox(WindowDriver& driver)
{
    if (!QTest::qWaitFor([&] { return driver.findWidget<QMessageBox>(); })) {
        return {};
    }
    const std::string text = driver.findWidget<QMessageBox>()->text().toStdString();
    driver.acceptDialog();
    return text;
}

} // namespace

class ControlsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void windowShortcutsAreUnique()
    {
        const WindowDriver driver(makeDivergingPair());
        const QList<QAction*> actions = driver.window->findChildren<QAction*>();
        QCOMPARE_GT(actions.size(), 20);
        for (const QAction* action : actions) {
            for (const QAction* otherAction : actions) {
                const bool hasConflict = action != otherAction && action->shortcutContext() == Qt::WindowShortcut &&
                                         !action->shortcut().isEmpty() && action->shortcut() == otherAction->shortcut();
                QVERIFY2(!hasConflict, qPrintable(action->text() + " and " + otherAction->text()));
            }
        }
    }

    void horizontalWheelPansWithoutZooming()
    {
        WindowDriver driver(makeDivergingPair());
        ChartCard* card = driver.getCard("train/loss");
        driver.window->getController().chartState.editView([](ChartViewState& view) { view.zoom = {200, 400}; });
        const auto scrollHorizontally = [&](int notches) {
            const QPoint position = card->mapTo(driver.window.get(), card->rect().center());
            QTest::wheelEvent(driver.window->windowHandle(), position, {120 * notches, 0});
            const Range x = driver.getCard("val/accuracy")->getPlotArea().x.getRange();
            return std::pair(qRound(x.lo), qRound(x.hi));
        };
        QCOMPARE(scrollHorizontally(-2), std::pair(240, 440));
        QCOMPARE(scrollHorizontally(3), std::pair(180, 380));
    }

    void openingWorkspaceReplacesWindow()
    {
        WindowDriver driver(makeDivergingPair());
        Run otherRun = makeSeededRun("elsewhere", 0.1, 0);
        otherRun.info.id = Workspace::generateId();
        Workspace(driver.scratch / "second").saveRun(otherRun);
        driver.clickMenuPath({"File", "Open or Create a Workspace"});
        WAIT_UNTIL(QApplication::activeModalWidget() && QApplication::activeModalWidget()->isActiveWindow());
        driver.typeText(QString::fromStdString(driver.scratch / "second") + '\r');
        WAIT_UNTIL(!driver.window->isVisible());
        for (QWidget* widget : QApplication::topLevelWidgets()) {
            if (auto* window = qobject_cast<MainWindow*>(widget); window && window->isVisible()) {
                driver.window.reset(window);
                break;
            }
        }
        QVERIFY(driver.window->windowTitle().startsWith("second"));
        WAIT_UNTIL_EQUAL(driver.getRowNames(), QStringList{"elsewhere"});
    }

    void copiedReportMatchesCliOutput()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickMenuPath({"Charts", "Copy the Full Report"});
        const ProcessResult outcome = runProcess(getProgramPath("rundiff"),
                                                 {"compare", "--workspace", driver.workspace.getDirectory(), "a", "b"});
        VERIFY_CONTAINS(outcome.standardOutput, "step 600");
        QCOMPARE(QApplication::clipboard()->text().toStdString(), outcome.standardOutput);
    }

    void automaticColorClearsCustomColor()
    {
        std::vector<Run> runs = makeDivergingPair();
        runs.back().info.annotations.color = "#123456";
        WindowDriver driver(runs);
        const auto getColor = [&] {
            return driver.window->getController().runSelection.getPlottedRuns().lines.back().style.color;
        };
        QCOMPARE(getColor(), 0xff123456);
        driver.clickCell(driver.findRow("b"));
        driver.clickMenuPath({"Runs", "Automatic Color"});
        WAIT_UNTIL_EQUAL(getColor(), vermilion);
        QCOMPARE(driver.readStoredInfo("b").annotations.color, "");
    }

    void automaticGroupingRestoresSeedGroup()
    {
        std::vector<Run> runs{makeSeededRun("base", 0.1, 0), makeSeededRun("fast-seed0", 0.2, 0),
                              makeSeededRun("fast-seed1", 0.2, 1), makeSeededRun("fast-seed2", 0.2, 2)};
        runs.back().info.annotations.group = "";
        WindowDriver driver(runs);
        QCOMPARE(driver.getLegendLabels().size(), 3);
        driver.clickCell(driver.findRow("fast-seed2"));
        driver.clickMenuPath({"Runs", "Group Automatically"});
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 2);
        QVERIFY(driver.getLegendLabels().back().endsWith("×3"));
        QVERIFY(!driver.readStoredInfo("fast-seed2").annotations.group);
    }

    void helpShowsGesturesAndVersion()
    {
        WindowDriver driver;
        driver.pressKeys(Qt::Key_F1);
        const std::string gestures = readAndCloseMessageBox(driver);
        VERIFY_CONTAINS(gestures, "Shift+drag");
        VERIFY_CONTAINS(gestures, "heat map");
        driver.clickMenuPath({"Help", "About"});
        VERIFY_CONTAINS(readAndCloseMessageBox(driver), "Rundiff " + std::string(getVersion()));
    }
};

QTEST_MAIN(ControlsTest)
#include "controls_test.moc"

#include "core/import/formats/textlog/patternpreview.h"
#include "tests/widgets/windowdriver.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include <fstream>

using namespace rundiff;
using namespace rundiff::test;

namespace {

void appendRows(const std::filesystem::path& file, int begin, int end, double lossOffset = 0)
{
    std::ofstream out(file, std::ios::app);
    for (int step = begin; step < end; ++step) {
        out << step << ',' << formatNumber(computeLoss(step) + lossOffset) << '\n';
    }
}

void openLogs(WindowDriver& driver, const std::vector<std::string>& runs)
{
    for (const std::string& run : runs) {
        appendRows(driver.scratch.writeFile("logs/" + run + "/metrics.csv", "step,loss\n"), 0, 300);
    }
    driver.window->getController().importer.queueImport({QString::fromStdString(driver.scratch / "logs")});
    WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), std::ssize(runs));
    driver.waitUntilIdle();
}

std::optional<Verdict> getVerdict(WindowDriver& driver)
{
    const auto& diagnosis = driver.window->getController().diagnosisController.getResult().diagnosis;
    return diagnosis ? std::optional(diagnosis->comparison.verdict) : std::nullopt;
}

} // namespace

class LogsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void chartAndVerdictUpdateWithTailedLogs()
    {
        WindowDriver driver;
        openLogs(driver, {"a", "b"});
        WAIT_UNTIL(getVerdict(driver) == Verdict::Identical);
        // The first append causes a full read, and the second an incremental read.
        for (const int end : {310, 600}) {
            appendRows(driver.scratch / "logs/a/metrics.csv", end == 310 ? 300 : 310, end);
            appendRows(driver.scratch / "logs/b/metrics.csv", end == 310 ? 300 : 310, end, end == 310 ? 0 : 1);
            WAIT_UNTIL_EQUAL(driver.getCard("loss")->getFigure()->getExtent().hi, end - 1);
        }
        WAIT_UNTIL(getVerdict(driver) == Verdict::Diverged);
        QCOMPARE(driver.workspace.listEntries().size(), 2);
    }

    void newRunInOpenedDirectoryIsShown()
    {
        WindowDriver driver;
        openLogs(driver, {"a"});
        // An update of the first run proves that the directory is being watched.
        appendRows(driver.scratch / "logs/a/metrics.csv", 300, 301);
        WAIT_UNTIL_EQUAL(driver.getCard("loss")->getFigure()->getExtent().hi, 300);
        appendRows(driver.scratch.writeFile("logs/b/metrics.csv", "step,loss\n"), 0, 5);
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 2);
    }

    void reopenedWindowTailsLogsUnlessPaused()
    {
        WindowDriver driver;
        openLogs(driver, {"a"});
        driver.reopenWindow();
        driver.clickMenuPath({"File", "Follow Growing Logs"});
        QTest::qWait(300);
        appendRows(driver.scratch / "logs/a/metrics.csv", 300, 400);
        QTest::qWait(700);
        QCOMPARE(driver.getCard("loss")->getFigure()->getExtent().hi, 299);
        driver.clickMenuPath({"File", "Follow Growing Logs"});
        WAIT_UNTIL_EQUAL(driver.getCard("loss")->getFigure()->getExtent().hi, 399);
    }

    void runWithCommandIsNotTailed()
    {
        WindowDriver driver;
        openLogs(driver, {"a", "b"});
        Run baseline = Workspace::loadRun(*driver.workspace.findByName("a"));
        baseline.info.command.arguments = {"python", "train.py"};
        driver.workspace.saveRun(baseline);
        WAIT_UNTIL(!driver.window->getController()
                        .workspaceModel.findRun(baseline.info.id)
                        ->getInfo()
                        .command.arguments.empty());
        appendRows(driver.scratch / "logs/a/metrics.csv", 300, 500);
        appendRows(driver.scratch / "logs/b/metrics.csv", 300, 400);
        WAIT_UNTIL_EQUAL(driver.getCard("loss")->getFigure()->getExtent().hi, 399);
        QCOMPARE(
            driver.window->getController().workspaceModel.findRun(baseline.info.id)->getInfo().metrics.at(0).lastStep,
            299);
        QCOMPARE(driver.readStoredInfo("a").metrics.at(0).lastStep, 299);
    }

    void patternIsPreviewedThenUsedForImport()
    {
        WindowDriver driver(makeDivergingPair());
        qputenv("XDG_CONFIG_HOME", (driver.scratch / "config").c_str());
        const auto file = driver.scratch.writeFile("odd.log", "<b>hello</b>\n#1 -> 2.5\n#2 -> 1.5\n");
        driver.window->findChild<QAction*>("addPattern")->trigger();
        WAIT_UNTIL(driver.findWidget<QFileDialog>());
        driver.findWidget<QFileDialog>()->selectFile(QString::fromStdString(file));
        static_cast<QDialog*>(driver.findWidget<QFileDialog>())->accept();
        WAIT_UNTIL(driver.findWidget<QLineEdit>("pattern"));
        const char* unclosedPattern = R"(#(?<step>\d+) -> (?<cost>\S+)";
        QTest::keyClicks(driver.findWidget<QLineEdit>("pattern"), unclosedPattern);
        const Message error = previewPattern(file, unclosedPattern).error;
        QCOMPARE(error.id, "import.invalid_regex");
        WAIT_UNTIL_EQUAL(driver.getLabelText("patternSummary").toStdString(), error.text);
        QVERIFY(!driver.findWidget<QPushButton>("savePattern")->isEnabled());
        QTest::keyClicks(driver.findWidget<QLineEdit>("pattern"), ")");
        WAIT_UNTIL_EQUAL(driver.getLabelText("patternSummary"), "The pattern matches 2 of 3 lines.");
        QCOMPARE(driver.findWidget<QTreeWidget>("patternLines")->topLevelItem(2)->text(1), "step 2: cost = 1.5");
        QTest::mouseClick(driver.findWidget<QPushButton>("savePattern"), Qt::LeftButton);
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 3);
        QCOMPARE(driver.readStoredInfo("odd").metrics.at(0).lastValue, 1.5);
    }

    void packagesAreAttachedToCurrentRun()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickMenuPath({"File", "Attach Settings or Packages"});
        driver.acceptDialog(QString::fromStdString(driver.scratch.writeFile("frozen.txt", "torch==2.1.0\n")));
        WAIT_UNTIL_EQUAL(driver.readStoredInfo("a").packages.size(), 1);
    }
};

QTEST_MAIN(LogsTest)
#include "logs_test.moc"

#include "tests/widgets/windowdriver.h"

#include <QClipboard>
#include <QMimeData>
#include <QToolButton>
#include <QXmlStreamReader>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// Writes a directory with one Lightning CSV log for each name in `runs`.
QString writeLogs(const TemporaryDirectory& scratch, const std::string& directory, const std::vector<std::string>& runs)
{
    for (const std::string& run : runs) {
        scratch.writeFile(std::filesystem::path(directory) / run / "metrics.csv", "step,loss\n0,2.5\n1,1.5\n2,1.25\n");
    }
    return QString::fromStdString(scratch / directory);
}

/// The content of all text elements; empty if the XML is malformed.
QStringList readSvgTexts(const std::filesystem::path& file)
{
    QXmlStreamReader reader(QByteArray::fromStdString(readFile(file)));
    QStringList texts;
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
            texts << reader.readElementText();
        }
    }
    return reader.hasError() ? QStringList() : texts;
}

bool containsBothRunColors(const QImage& image)
{
    const int radius = image.height() / 3;
    const QPointF center(image.width() * 0.75, image.height() * 0.55);
    return hasColor(image, center, blue, radius) && hasColor(image, center, vermilion, radius);
}

ProcessResult runPlot(const WindowDriver& driver, const std::string& file, std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(),
                     {"--workspace", driver.workspace.getDirectory(), "--plot", driver.scratch / file});
    return runProcess(getProgramPath("rundiff-gui"), arguments);
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void droppedDirectoryIsImportedAndShown()
    {
        WindowDriver driver(makeDivergingPair());
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(writeLogs(driver.scratch, "logs", {"one", "two"}))});
        const QPoint position = driver.window->rect().center();
        QDragEnterEvent enterEvent(position, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QDropEvent dropEvent(position, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(driver.window->windowHandle(), &enterEvent);
        QApplication::sendEvent(driver.window->windowHandle(), &dropEvent);
        QCOMPARE(dropEvent.dropAction(), Qt::CopyAction);
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 4);
    }

    void logFileOpensFromMenu()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickMenuPath({"File", "Open Log Files"});
        driver.acceptDialog(writeLogs(driver.scratch, "logs", {"one", "two"}) + "/one/metrics.csv");
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 3);
    }

    void reloadAddsNewPointsAndKeepsZoom()
    {
        WindowDriver driver;
        driver.window->getController().importer.queueImport({writeLogs(driver.scratch, "logs", {"one"})});
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 1);
        WAIT_UNTIL(!driver.window->getController().importer.isBusy());
        driver.waitUntilIdle();
        driver.scratch.writeFile("logs/one/metrics.csv", "step,loss\n0,2.5\n1,1.5\n2,1.25\n3,1\n");
        driver.scrollWheel(driver.getCard("loss"), {}, 1);
        driver.pressKeys(Qt::Key_F5);
        WAIT_UNTIL_EQUAL(driver.getCard("loss")->getFigure()->getExtent().hi, 3);
        QVERIFY(driver.window->getController().chartState.getView().zoom);
        QCOMPARE(driver.workspace.listEntries().size(), 1);
    }

    void cancelStopsActiveAndQueuedImports()
    {
        WindowDriver driver;
        Importer& importer = driver.window->getController().importer;
        {
            // Holding the workspace lock blocks the first import.
            const FileLock lock = FileLock::acquire(driver.workspace.getDirectory() / ".lock");
            importer.queueImport({writeLogs(driver.scratch, "first", {"one"})});
            importer.queueImport({writeLogs(driver.scratch, "second", {"two"})});
            QVERIFY(driver.findWidget<QWidget>("importProgress")->isVisible());
            driver.clickWidget(driver.findWidget<QToolButton>("cancelImport"));
        }
        WAIT_UNTIL(!importer.isBusy());
        QVERIFY(!driver.findWidget<QWidget>("importProgress")->isVisible());
        QVERIFY(std::ranges::none_of(driver.workspace.listEntries(),
                                     [](const RunEntry& run) { return run.name.ends_with("two"); }));
    }

    void runWithBaselineNameBecomesBaseline()
    {
        WindowDriver driver;
        driver.window->getController().importer.queueImport({writeLogs(driver.scratch, "logs", {"after", "before"})});
        WAIT_UNTIL(driver.getLegendLabels().size() == 2);
        QVERIFY(driver.getLegendLabels().front().endsWith("before"));
    }

    void directoryWithoutRunsReportsError()
    {
        WindowDriver driver;
        driver.scratch.writeFile("nothing/readme.txt", "");
        driver.window->getController().importer.queueImport({QString::fromStdString(driver.scratch / "nothing")});
        WAIT_UNTIL(driver.getLabelText("notice").contains("nothing"));
        QVERIFY(driver.findWidget<QWidget>("welcome")->isVisible());
        driver.clickWidget(driver.findWidget<QToolButton>("dismiss"));
        QVERIFY(!driver.findWidget<QLabel>("notice")->isVisible());
    }

    void corruptRunFileIsReportedAndOthersLoad()
    {
        WindowDriver driver(makeDivergingPair());
        const std::filesystem::path file = driver.workspace.findByName("a")->file;
        driver.window.reset();
        driver.scratch.writeFile(file, "not HDF5");
        driver.scratch.writeFile("workspace/window.json", "{\"charts\": 7");
        driver.reopenWindow();
        QVERIFY(driver.getLabelText("notice").contains(QString::fromStdString(file.filename())));
        QCOMPARE(driver.getLegendLabels(), QStringList{"b"});
    }

    void externalLiveRunAppearsAndUpdates()
    {
        WindowDriver driver(makeDivergingPair());
        for (const int stepCount : {1200, 1500}) {
            Run liveRun = makeRun("live", {makeCurve("train/loss", stepCount, computeLoss)});
            liveRun.info.id = Workspace::deriveId("live");
            liveRun.info.status = RunStatus::Running;
            driver.workspace.saveRun(liveRun);
            WAIT_UNTIL_EQUAL(driver.getCard("train/loss")->getFigure()->getExtent().hi, stepCount - 1);
        }
        driver.clickCell(driver.findRow("live"));
        WAIT_UNTIL(driver.getLabelText("verdict").startsWith("Still running"));
        driver.pressKeys(Qt::Key_Delete);
        QVERIFY(driver.getLabelText("notice").contains("still running"));
    }

    void largeWorkspacePlotsSampleOfRunsWithLoss()
    {
        std::vector<Run> runs(200);
        std::ranges::generate(runs, [i = 0]() mutable {
            return makeRun("run" + std::to_string(i++), {makeCurve("loss", 5, computeLoss)});
        });
        runs.front().series.front().name = "lr";
        const WindowDriver driver(runs);
        QCOMPARE(driver.getRowNames().size(), 200);
        QCOMPARE(driver.getLegendLabels(), (QStringList{"run1", "run2", "run3", "run4", "run5", "run6"}));
    }

    void rainbowRunsOpenAsSixBands()
    {
        SKIP_WITHOUT_REAL_DATA();
        WindowDriver driver;
        driver.window->getController().importer.queueImport(
            {QString::fromStdString(getTestDataDirectory() / "runs/tfevents/pytorch-rainbow-6cfg-3seeds")});
        WAIT_UNTIL_EQUAL(driver.window->getController().runSelection.getPlottedRuns().runs.size(), 18);
        driver.waitUntilIdle();
        const Figure& figure = *driver.getCard(driver.getChartNames().front())->getFigure();
        QCOMPARE(figure.lines.size(), 6);
        for (const Line& line : figure.lines) {
            QCOMPARE(line.source.members.size(), 3);
            QCOMPARE(line.bounds.size(), 2);
        }
    }

    void chartIsCopiedAsImageAndCsv()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickWidget(driver.getCard("train/loss"));
        driver.pressKeys(Qt::CTRL | Qt::Key_C);
        QVERIFY(containsBothRunColors(QApplication::clipboard()->image()));
        driver.clickMenuPath({"Charts", "This Chart", "Copy Data"});
        WAIT_UNTIL_EQUAL(QApplication::clipboard()->text().count("\nb,train/loss,"), 1000);
    }

    void chartIsSavedInEachFormat()
    {
        WindowDriver driver(makeDivergingPair());
        driver.clickWidget(driver.getCard("train/loss"));
        for (const char* file : {"chart", "chart.svg", "chart.pdf"}) {
            driver.pressKeys(Qt::CTRL | Qt::Key_S);
            driver.acceptDialog(QString::fromStdString(driver.scratch / file));
        }
        QVERIFY(containsBothRunColors(QImage(QString::fromStdString(driver.scratch / "chart.png"))));
        QVERIFY(readSvgTexts(driver.scratch / "chart.svg").contains("diverges at step 600"));
        QVERIFY(readFile(driver.scratch / "chart.pdf").starts_with("%PDF"));
        driver.pressKeys(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        driver.acceptDialog(QString::fromStdString(driver.scratch / "points"));
        WAIT_UNTIL(
            readFile(driver.scratch / "points.csv").starts_with("run,metric,step,wall_time,value\na,train/loss,0,"));
    }

    void zoomedSvgClipsCurvesToPlotArea()
    {
        const auto computeZigzag = [](int step) { return step % 2 * 10; };
        WindowDriver driver({makeRun("a", {makeCurve("loss", 12, computeZigzag)})});
        ChartCard* loss = driver.getCard("loss");
        driver.dragMouse(loss, loss->getPlotArea().toPixel({2.5, 8}), loss->getPlotArea().toPixel({7.5, 2}));
        driver.pressKeys(Qt::CTRL | Qt::Key_S);
        driver.acceptDialog(QString::fromStdString(driver.scratch / "chart.svg"));
        const QImage image(QString::fromStdString(driver.scratch / "chart.svg"));
        QVERIFY(hasColor(image, image.rect().center(), blue, 100));
        for (int x = 0; x < image.width(); ++x) {
            QVERIFY(!hasColor(image, QPoint(x, image.height() - 14), blue));
        }
    }

    void plotRendersChartsWithoutWindow()
    {
        std::vector<Run> runs = makeDivergingPair();
        runs[1].info.name = "<b>&";
        runs[1].series[1].name = "zzz";
        const WindowDriver driver(runs);
        QCOMPARE(runPlot(driver, "p.png", {"--size", "700x400", "--metric", "train/loss", "--log", "--", "a", "<b>&"})
                     .exitStatus,
                 0);
        const QImage image(QString::fromStdString(driver.scratch / "p.png"));
        QCOMPARE(image.size(), QSize(700, 400));
        QVERIFY(containsBothRunColors(image));

        QCOMPARE(runPlot(driver, "p.svg", {"--smoothing", "0.5", "--pair", "val/accuracy=zzz", "--", "a", "<b>&"})
                     .exitStatus,
                 0);
        const QStringList texts = readSvgTexts(driver.scratch / "p.svg");
        QCOMPARE(texts.count("diverges at step 600"), 2);
        QVERIFY(texts.contains("<b>&") && texts.contains("val/accuracy = zzz"));
        QVERIFY(readFile(driver.scratch / "p.svg").find("<image") == std::string::npos);
    }

    void plotRejectsInvalidArguments()
    {
        const WindowDriver driver(makeDivergingPair());
        using Case = std::tuple<std::string, std::vector<std::string>, std::string>;
        for (const auto& [file, arguments, expectedError] :
             {Case{"p.png", {"a", "c"}, "no run \"c\""}, Case{"p.png", {"--metric", "x", "a"}, "metric \"x\""},
              Case{"p.gif", {"a"}, ".png, .svg or .pdf"}, Case{"no/p.pdf", {"a"}, "Cannot write"},
              Case{"p.png", {"--size", "big", "a"}, "--size"}, Case{"p.png", {"--size", "20x20", "a"}, "too small"},
              Case{"p.png", {"--smoothing", "1", "a"}, "--smoothing"}, Case{"p.png", {"--pair", "x", "a"}, "--pair"},
              Case{"p.png", {"--what"}, "what"}}) {
            const ProcessResult outcome = runPlot(driver, file, arguments);
            QCOMPARE(outcome.exitStatus, 2);
            VERIFY_CONTAINS(outcome.standardError, expectedError);
            QVERIFY(!std::filesystem::exists(driver.scratch / file));
        }
    }

    void helpAndVersionNeedNoDisplay()
    {
        const auto runWithOption = [](const char* option) {
            return runProcess("env", {"QT_QPA_PLATFORM=none", getProgramPath("rundiff-gui"), option}).standardOutput;
        };
        VERIFY_CONTAINS(runWithOption("--help"), "--workspace");
        VERIFY_CONTAINS(runWithOption("--version"), "rundiff-gui 0.");
    }
};

QTEST_MAIN(FilesTest)
#include "files_test.moc"

// Generates the manual's screenshots from the real window: `./dev build screenshots`.
#include "tests/widgets/windowdriver.h"

#include <QCheckBox>
#include <QPushButton>
#include <QStatusBar>

using namespace rundiff;
using namespace rundiff::test;

namespace {

void saveScreenshot(WindowDriver& driver, const std::string& name)
{
    driver.waitUntilIdle();
    driver.window->statusBar()->clearMessage();
    QVERIFY(driver.window->grab().save(QString::fromStdString(getSourcePath("docs/images/" + name + ".png"))));
}

void hoverPlot(WindowDriver& driver, ChartCard* card, QPointF normalizedPosition)
{
    const QRectF& plot = card->getPlotArea().rect;
    driver.moveMouse(card, plot.topLeft() +
                               QPointF(normalizedPosition.x() * plot.width(), normalizedPosition.y() * plot.height()));
}

} // namespace

class Screenshots : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void captureDemo()
    {
        WindowDriver driver;
        driver.window->resize(1440, 820);
        driver.clickWidget(driver.findWidget<QPushButton>("demo"));
        const AppController& controller = driver.window->getController();
        WAIT_UNTIL(controller.jobs.isIdle() && driver.getLegendLabels().size() == 3 &&
                   !controller.diagnosisController.getResult().isProvisional());
        driver.clickMenuPath({"View", "Jobs"});
        driver.clickCell(driver.findRow(driver.getRowNames().front()));
        driver.clickWidget(driver.findWidget<QCheckBox>("inplace"));
        saveScreenshot(driver, "window");

        driver.clickMenuPath({"View", "Dark"});
        driver.pressKeys(Qt::ALT | Qt::Key_3);
        driver.clickWidget(driver.getCard("train/loss"));
        driver.pressKeys(Qt::Key_M);
        driver.pressKeys(Qt::CTRL | Qt::Key_D);
        driver.waitUntilIdle();
        hoverPlot(driver, driver.getCard("train/loss"), {0.56, 0.1});
        saveScreenshot(driver, "divergence");
        driver.clickMenuPath({"View", "System Theme"});
    }

    void captureBackwardFault()
    {
        WindowDriver driver;
        for (const auto& [name, fault] : {std::pair{"before", ""}, {"after", "backward_percent"}}) {
            const ProcessResult outcome = runProcess(
                getProgramPath("rundiff"), {"record", "--workspace", driver.workspace.getDirectory(), "--name", name,
                                            "--", getPythonPath(), getSourcePath("tests/probe/train.py"), "--model",
                                            "cnn", "--steps", "80", "--at", "11", "--fault", fault});
            QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        }
        driver.reopenWindow();
        driver.window->getController().setBaseline(driver.readStoredInfo("before").id);
        driver.waitUntilIdle();
        driver.clickMenuPath({"View", "Rerun"});
        driver.pressKeys(Qt::CTRL | Qt::Key_T);
        WAIT_UNTIL(driver.getLabelText("cellTitle").startsWith("Step"));
        driver.pressKeys(Qt::CTRL | Qt::Key_0);
        driver.window->getController().traceState.setPhase({});
        QTest::qWait(200);
        saveScreenshot(driver, "heatmap");
    }

    void captureSeedBands()
    {
        SKIP_WITHOUT_REAL_DATA();
        WindowDriver driver;
        driver.window->resize(1440, 820);
        driver.window->getController().importer.queueImport(
            {QString::fromStdString(getTestDataDirectory() / "runs/tfevents/pytorch-rainbow-6cfg-3seeds")});
        WAIT_UNTIL_EQUAL(driver.getLegendLabels().size(), 6);
        for (const char* pane : {"Rerun", "Diagnosis", "Differences"}) {
            driver.clickMenuPath({"View", pane});
        }
        driver.window->getController().chartState.editView(
            [](ChartViewState& view) { view.options = {.smoothing = 0.9, .ignoreOutliers = true}; });
        saveScreenshot(driver, "bands");
    }
};

QTEST_MAIN(Screenshots)
#include "screenshots.moc"

#include "core/settings/recipes.h"
#include "tests/widgets/windowdriver.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// Uses the real worker, like `rundiff train`.
void trainBaseline(WindowDriver& driver, const std::string& recipe, int stepCount)
{
    runJob(driver.workspace, planTraining(recipe, {{"steps", stepCount}}, "base"), {}, {}, [](const JobState&) {});
    WAIT_UNTIL_EQUAL(driver.findRow("base").siblingAtColumn(2).data().toString().toLower(), "finished");
    driver.waitUntilIdle();
}

void setSetting(WindowDriver& driver, const char* name, const QString& text)
{
    auto* field = driver.findWidget<QLineEdit>(name);
    driver.findWidget<QScrollArea>("settings")->ensureWidgetVisible(field);
    driver.clickWidget(field);
    driver.typeText(text);
}

const Comparison* getFinalComparison(WindowDriver& driver)
{
    const DiagnosisResult& result = driver.window->getController().diagnosisController.getResult();
    const bool isFinal = driver.window->getController().jobs.isIdle() && result.diagnosis && !result.isProvisional();
    return isFinal ? &result.diagnosis->comparison : nullptr;
}

/// Processes events first, because a new button is positioned only by the next layout pass.
bool isButtonVisible(WindowDriver& driver, const char* name)
{
    QApplication::processEvents();
    const auto* button = driver.findWidget<QPushButton>(name);
    return button && button->isVisible() && button->visibleRegion().contains(button->rect().center());
}

std::size_t countRerunPoints(const WindowDriver& driver)
{
    const auto& figure = driver.getCard("train/loss")->getFigure();
    return figure && figure->lines.size() > 1 ? figure->lines[1].values.raw.size() : 0;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rerunWithToggledSettingGetsVerdict()
    {
        WindowDriver driver;
        driver.scratch.writeFile("logs/theirs/metrics.csv", "step,train/loss\n0,2.5\n1,1.5\n2,1.25\n");
        driver.clickWidget(driver.findWidget<QPushButton>("openFolder"));
        driver.acceptDialog(QString::fromStdString(driver.scratch / "logs"));
        WAIT_UNTIL_EQUAL(driver.getChartNames(), std::vector<std::string>{"train/loss"});
        QVERIFY(!driver.findWidget<QPushButton>("rerun")->isVisible());
        QCOMPARE(driver.getLabelText("rerunMessage").remove(QChar(0x200b)).toStdString(),
                 checkRerunnable(driver.window->getController().getCurrentRun()->getInfo())->text);

        trainBaseline(driver, "preact", 20);
        driver.clickCell(driver.findRow("base"));
        driver.pressKeys(Qt::Key_Return);
        auto* inplace = driver.findWidget<QCheckBox>("inplace");
        WAIT_UNTIL_EQUAL(inplace->visibleRegion().boundingRect(), inplace->rect());
        driver.clickWidget(inplace);
        QCOMPARE(driver.getLabelText("command"), "rundiff rerun base --set inplace=true");
        driver.clickWidget(driver.findWidget<QPushButton>("rerun"));

        WAIT_UNTIL(getFinalComparison(driver));
        QCOMPARE(getFinalComparison(driver)->verdict, Verdict::Diverged);
        QVERIFY2(driver.getLabelText("verdict").contains("step 0"), qPrintable(driver.getLabelText("verdict")));
        QCOMPARE(driver.window->getController().chartState.getMarkers().divergence.value().step, 0);
        WAIT_UNTIL_EQUAL(countRerunPoints(driver), 20);
        QVERIFY(driver.getRowNames(driver.findRow("base")).value(0).contains("inplace=true"));
    }

    void demoTrainsIdenticalAndDivergingRuns()
    {
        WindowDriver driver;
        driver.clickWidget(driver.findWidget<QPushButton>("demo"));
        WAIT_UNTIL(getFinalComparison(driver) && driver.getLegendLabels().size() == 3);
        QCOMPARE(getFinalComparison(driver)->verdict, Verdict::Diverged);
        QVERIFY(getFinalComparison(driver)->firstDivergence->step > 10);
        driver.clickCell(driver.findRow(driver.getLegendLabels()[1]));
        WAIT_UNTIL(getFinalComparison(driver));
        QCOMPARE(getFinalComparison(driver)->verdict, Verdict::Identical);
    }

    void liveRerunUpdatesShowsLogAndStops()
    {
        WindowDriver driver;
        trainBaseline(driver, "mlp", 10);
        setSetting(driver, "steps", "100000000");
        driver.pressKeys(Qt::CTRL | Qt::Key_Return);
        WAIT_UNTIL(countRerunPoints(driver) > 0);
        const std::size_t earlierCount = countRerunPoints(driver);
        WAIT_UNTIL(countRerunPoints(driver) > earlierCount);
        WAIT_UNTIL(driver.getLabelText("verdict").startsWith("Still running"));
        QVERIFY(driver.findWidget<QWidget>("jobs")->findChild<QProgressBar*>()->value() > 0);

        QVERIFY(!driver.window->close());
        QTest::mouseClick(driver.findWidget<QMessageBox>()->button(QMessageBox::Cancel), Qt::LeftButton);
        driver.clickWidget(driver.findWidget<QPushButton>("stop"));
        WAIT_UNTIL(getFinalComparison(driver));
        const RunInfo stoppedRun = driver.readStoredInfo(getFinalComparison(driver)->b);
        QVERIFY(stoppedRun.status == RunStatus::Cancelled);

        driver.scratch.writeFile(driver.workspace.getJobsDirectory() / stoppedRun.id / "rank0.log", "<b>printed");
        driver.clickWidget(driver.findWidget<QPushButton>("log"));
        QCOMPARE(driver.findWidget<QWidget>("jobs")->findChild<QPlainTextEdit*>()->toPlainText(), "<b>printed");
    }

    void menuStartsRecipeAndStopsAllJobs()
    {
        WindowDriver driver;
        driver.clickMenuPath({"Train", "New Run", "gpt"});
        WAIT_UNTIL(driver.workspace.findByName("gpt"));
        driver.pressKeys(Qt::CTRL | Qt::Key_Period);
        WAIT_UNTIL(driver.window->getController().jobs.isIdle());
        QVERIFY(driver.readStoredInfo("gpt").status == RunStatus::Cancelled);
    }

    void settingsFormMarksChangesAndRejectsInvalidValues()
    {
        WindowDriver driver;
        trainBaseline(driver, "mlp", 5);
        for (const Setting& setting : getSettingTable()) {
            const QWidget* editor =
                driver.findWidget<QScrollArea>("settings")->findChild<QWidget*>(QString::fromUtf8(setting.name));
            QVERIFY(editor);
            QCOMPARE(editor->isEnabled(), !findInapplicableReason(findRecipe("mlp"), setting.name));
        }
        const auto countChangedLabels = [&] {
            return std::ranges::count_if(driver.window->findChildren<QLabel*>(),
                                         [](QLabel* label) { return label->text().endsWith("•"); });
        };
        setSetting(driver, "lr", "fast");
        QVERIFY(driver.getLabelText("command").contains("not \"fast\""));
        QVERIFY(!driver.findWidget<QPushButton>("rerun")->isEnabled());
        QCOMPARE(countChangedLabels(), 1);
        driver.clickWidget(driver.findWidget<QPushButton>("revert"));
        QCOMPARE(countChangedLabels(), 0);
        setSetting(driver, "environment", "OMP_X=1");
        QCOMPARE(driver.getLabelText("command"), "rundiff rerun base --set env.OMP_X=1");
    }

    void seedCountStartsGroup()
    {
        WindowDriver driver;
        trainBaseline(driver, "mlp", 5);
        setSetting(driver, "lr", "0.003");
        driver.clickWidget(driver.findWidget<QSpinBox>("seeds"), {10, 10});
        driver.typeText("3");
        QVERIFY(driver.getLabelText("command").contains("--seeds 3"));
        driver.clickWidget(driver.findWidget<QPushButton>("rerun"));
        WAIT_UNTIL(driver.getLegendLabels().value(1).endsWith("lr=0.003 ×3"));
        QCOMPARE(driver.getRowNames(driver.findRow("base")).size(), 1);
    }

    void failedRunRerunsWithSuggestedSettings()
    {
        WindowDriver driver;
        trainBaseline(driver, "two-heads", 5);
        setSetting(driver, "world_size", "2");
        driver.clickWidget(driver.findWidget<QPushButton>("rerun"));
        WAIT_UNTIL(driver.findWidget<QPushButton>("remedy")->isVisible());
        QVERIFY(driver.getLabelText("rerunMessage").contains("find_unused_parameters"));
        QCOMPARE(driver.findWidget<QPushButton>("remedy")->text(), "Rerun with find_unused_parameters=true");
        const QString failedName = driver.getRowNames(driver.findRow("base")).value(0);
        driver.clickWidget(driver.findWidget<QPushButton>("remedy"));
        WAIT_UNTIL(getFinalComparison(driver) && driver.getLegendLabels().size() == 3);
        const RunInfo fixedRun =
            driver.readStoredInfo(driver.getRowNames(driver.findRow(failedName)).value(0).toStdString());
        QVERIFY(fixedRun.status == RunStatus::Finished);
        QCOMPARE(getFinalComparison(driver)->a, "base");
        QCOMPARE(getFinalComparison(driver)->b, fixedRun.name);
    }

    void causeRerunMatchesBaseline()
    {
        WindowDriver driver;
        trainBaseline(driver, "mlp", 20);
        driver.window->getController().startSuggestedReruns({RerunSuggestion{"base", {{"lr", 0.01}}}});
        WAIT_UNTIL(getFinalComparison(driver) && isButtonVisible(driver, "testCause"));
        QCOMPARE(getFinalComparison(driver)->verdict, Verdict::Diverged);
        driver.clickWidget(driver.findWidget<QPushButton>("testCause"));
        WAIT_UNTIL(getFinalComparison(driver) && getFinalComparison(driver)->verdict == Verdict::Identical);
        QCOMPARE(getFinalComparison(driver)->a, "base");
    }

    void followUpButtonRunsMoreSeeds()
    {
        WindowDriver driver;
        trainBaseline(driver, "mlp", 20);
        driver.window->getController().startSuggestedReruns(
            {RerunSuggestion{"base", {{"seed", std::int64_t{1}}, {"lr", 0.045}, {"trace", false}}}});
        WAIT_UNTIL(getFinalComparison(driver) && isButtonVisible(driver, "settle"));
        driver.clickWidget(driver.findWidget<QPushButton>("settle"));
        WAIT_UNTIL(getFinalComparison(driver) &&
                   getFinalComparison(driver)->runCountA + getFinalComparison(driver)->runCountB == 10);
        QCOMPARE(getFinalComparison(driver)->runCountA, 5);
        QCOMPARE(getFinalComparison(driver)->basis, Basis::Seeds);
    }
};

QTEST_MAIN(TrainingTest)
#include "training_test.moc"

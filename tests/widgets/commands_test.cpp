// Recording, rerunning and bisecting a command in the window.
#include "core/plan/commandplan.h"
#include "tests/widgets/windowdriver.h"

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// From step 50 the loss increases by the second argument, which is also written to last.pt.
constexpr const char* script = R"(echo $2 > last.pt
    for i in $(seq 0 99); do echo "step $i loss: $((1000 - i + (i >= 50) * $2)).5000"; done)";

void recordScript(const Workspace& workspace, const TemporaryDirectory& scratch, const std::string& name,
                  const ArgumentList& arguments)
{
    scratch.writeFile("s.sh", script);
    runJob(workspace, planRecording(arguments, scratch.getPath(), {}, name), {}, {}, [](const JobState&) {});
}

QDialog* getModalDialog()
{
    return qobject_cast<QDialog*>(QApplication::activeModalWidget());
}

void fillAndAccept(WindowDriver& driver, const std::map<QString, QString>& fields)
{
    WAIT_UNTIL(getModalDialog());
    for (const auto& [name, text] : fields) {
        getModalDialog()->findChild<QLineEdit*>(name)->setText(text);
    }
    QTest::mouseClick(getModalDialog()->findChild<QPushButton*>("accept"), Qt::LeftButton);
    WAIT_UNTIL(!getModalDialog());
    driver.window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(driver.window.get()));
}

bool hasFinished(WindowDriver& driver, const QString& name)
{
    const auto entry = driver.workspace.findByName(name.toStdString());
    const Snapshot run = entry ? driver.window->getController().workspaceModel.findRun(entry->id) : nullptr;
    return run && run->getInfo().status == RunStatus::Finished && driver.window->getController().jobs.isIdle();
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void recordedCommandRerunsAfterOverwriteConfirmation()
    {
        WindowDriver driver;
        driver.scratch.writeFile("s.sh", script);
        driver.clickMenuPath({"Train", "Record a Command…"});
        fillAndAccept(driver, {{"words", "NOTE='a b' sh s.sh --jump 0"}, {"folder", driver.scratch.getPath().c_str()}});
        WAIT_UNTIL(hasFinished(driver, "s"));
        QVERIFY(driver.readStoredInfo("s").settings.at("env.NOTE") == Value("a b"));
        WAIT_UNTIL(!driver.findWidget<QLineEdit>("seed")->isEnabled());
        QVERIFY(driver.findWidget<QLineEdit>("seed")->toolTip().contains("no PyTorch training"));

        auto* jumpField = driver.findWidget<QLineEdit>("arg.jump");
        driver.findWidget<QScrollArea>("settings")->ensureWidgetVisible(jumpField);
        driver.clickWidget(jumpField);
        driver.typeText("900");
        QCOMPARE(driver.getLabelText("command"), "rundiff rerun s --set arg.jump=900\nRuns sh s.sh --jump 900");
        driver.clickWidget(driver.findWidget<QPushButton>("rerun"));
        WAIT_UNTIL(getModalDialog());
        QVERIFY(getModalDialog()->findChild<QPlainTextEdit*>()->toPlainText().endsWith("last.pt"));
        QCOMPARE(readFile(driver.scratch / "last.pt"), "0\n");
        fillAndAccept(driver, {});
        WAIT_UNTIL(hasFinished(driver, "s,arg.jump=900"));
        WAIT_UNTIL(driver.getLabelText("verdict").contains("step 50"));
    }

    void suggestedRerunKeepsBaselineAfterConfirmation()
    {
        WindowDriver driver;
        recordScript(driver.workspace, driver.scratch, "good", {"sh", "s.sh", "--jump", "0"});
        recordScript(driver.workspace, driver.scratch, "worse", {"sh", "s.sh", "--jump", "900"});
        driver.reopenWindow();
        AppController& controller = driver.window->getController();
        controller.setBaseline(driver.readStoredInfo("good").id);
        controller.startSuggestedReruns({RerunSuggestion{"worse", {{"arg.jump", std::string("0")}}}});
        fillAndAccept(driver, {});
        WAIT_UNTIL(hasFinished(driver, "worse,arg.jump=0"));
        QCOMPARE(controller.runSelection.getBaseline()->getInfo().name, "good");
        QCOMPARE(controller.runSelection.getComparedRun()->getInfo().name, "worse,arg.jump=0");
    }

    void untrustedRunShowsCommandAndEnterCancels()
    {
        const TemporaryDirectory otherScratch;
        const Workspace workspace(otherScratch / "workspace");
        recordScript(workspace, otherScratch, "sent", {"sh", "s.sh", "--jump", "0"});
        std::filesystem::remove(otherScratch / "last.pt");
        WindowDriver driver({Workspace::loadRun(workspace.listEntries().front())});
        driver.waitUntilIdle();
        driver.clickWidget(driver.findWidget<QToolButton>("output"));
        QVERIFY(driver.findWidget<QPlainTextEdit>()->toPlainText().contains("step 99"));
        delete driver.findWidget<QDialog>();

        driver.findWidget<QPushButton>("rerun")->click();
        WAIT_UNTIL(getModalDialog());
        QVERIFY(getModalDialog()->findChild<QPlainTextEdit*>()->toPlainText().contains("runs sh s.sh --jump 0"));
        QTest::keyClick(getModalDialog(), Qt::Key_Return);
        WAIT_UNTIL(!getModalDialog());
        QVERIFY(driver.window->getController().jobs.isIdle() && !std::filesystem::exists(otherScratch / "last.pt"));
        driver.findWidget<QPushButton>("rerun")->click();
        fillAndAccept(driver, {});
        WAIT_UNTIL(std::filesystem::exists(otherScratch / "last.pt"));
    }

    void importedRunRerunsAfterCommandIsSet()
    {
        WindowDriver driver({makeDivergingPair().front()});
        driver.waitUntilIdle();
        driver.scratch.writeFile("s.sh", script);
        driver.clickWidget(driver.findWidget<QPushButton>("give"));
        fillAndAccept(driver, {{"words", "sh s.sh --jump 3"}, {"folder", driver.scratch.getPath().c_str()}});
        WAIT_UNTIL(driver.findWidget<QPushButton>("rerun")->isVisible());
        driver.clickWidget(driver.findWidget<QPushButton>("rerun"));
        WAIT_UNTIL(hasFinished(driver, "a-2"));
        QCOMPARE(readFile(driver.scratch / "last.pt"), "3\n");
    }

    void bisectButtonFindsResponsibleArgument()
    {
        WindowDriver driver;
        recordScript(driver.workspace, driver.scratch, "a",
                     {"sh", "s.sh", "--jump", "0", "--other", "1", "--third", "1"});
        recordScript(driver.workspace, driver.scratch, "b",
                     {"sh", "s.sh", "--jump", "900", "--other", "2", "--third", "2"});
        driver.reopenWindow();
        WAIT_UNTIL(driver.getLabelText("verdict").contains("step 50"));
        driver.clickWidget(driver.findWidget<QToolButton>("bisect"));
        fillAndAccept(driver, {});
        const Bisector& bisector = driver.window->getController().bisector;
        WAIT_UNTIL(bisector.getState() && bisector.getState()->result);
        const BisectResult& result = *bisector.getState()->result;
        QCOMPARE(result.outcome, BisectResult::Outcome::Found);
        QCOMPARE(result.minimalDifferences.size(), 1);
        QCOMPARE(result.minimalDifferences.front().key, "arg.jump");
        QVERIFY(driver.getLabelText("bisection").startsWith(QString::fromStdString(result.summary)));
        QVERIFY(driver.findWidget<QLabel>("bisection")->isVisible());
    }
};

QTEST_MAIN(CommandsTest)
#include "commands_test.moc"

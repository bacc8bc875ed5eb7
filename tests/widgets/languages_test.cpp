// Checks the window's layout in each language at 1280 x 720. If RUNDIFF_TEST_PICTURES names a directory, a screenshot
// of each checked screen is saved there.
#include "core/import/warnings.h"
#include "tests/widgets/textoverflow.h"
#include "tests/widgets/windowdriver.h"
#include "translations/translations.h"
#include "widgets/dialogs/patterndialog.h"
#include "widgets/dialogs/rerundialogs.h"
#include "widgets/language.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QDockWidget>
#include <QFontDatabase>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>

#include <random>

using namespace rundiff;
using namespace rundiff::test;

namespace {

/// Collected over all screens of a test, so that one run reports all of them.
QStringList layoutErrors;

void triggerAction(WindowDriver& driver, const char* action)
{
    driver.findWidget<QAction>(action)->trigger();
}

void attachToNewWindow(WindowDriver& driver)
{
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<MainWindow*>(widget);
            window && window->isVisible() && window != driver.window.get()) {
            window->setAttribute(Qt::WA_DeleteOnClose, false);
            driver.window.reset(window);
            break;
        }
    }
    driver.waitUntilIdle();
}

void checkLayout(WindowDriver& driver, QWidget& widget, const QString& screenName)
{
    QTest::qWait(20);
    const QString directory = qEnvironmentVariable("RUNDIFF_TEST_PICTURES");
    for (const char* theme : directory.isEmpty() ? QList<const char*>() : QList{"dark", "light"}) {
        triggerAction(driver, theme);
        QTest::qWait(20);
        widget.grab().save(QString("%1/%2-%3-%4.png").arg(directory, QTest::currentDataTag(), theme, screenName));
    }
    QStringList errors = findOverflowingTexts(widget);
    if (widget.width() > 1280 || widget.height() > 720) {
        errors << QString("It has grown to %1 x %2").arg(widget.width()).arg(widget.height());
    }
    for (const QString& error : errors) {
        layoutErrors << screenName + ": " + error;
    }
}

void checkLayout(WindowDriver& driver, const QString& screenName)
{
    driver.waitUntilIdle();
    checkLayout(driver, *driver.window, screenName);
}

void checkDialogLayout(WindowDriver& driver, const QString& screenName, const QString& inputText = {})
{
    const auto findVisibleDialog = [&] {
        const QList<QDialog*> dialogs = driver.window->findChildren<QDialog*>();
        const auto it = std::ranges::find_if(dialogs, &QDialog::isVisible);
        return it == dialogs.end() ? nullptr : *it;
    };
    WAIT_UNTIL(findVisibleDialog());
    if (!inputText.isEmpty()) {
        findVisibleDialog()->findChild<QLineEdit*>()->setText(inputText);
        QTest::qWait(100);
    }
    checkLayout(driver, *findVisibleDialog(), screenName);
    findVisibleDialog()->reject();
}

QStringList findMnemonicConflicts(const QWidget& menu)
{
    QStringList conflicts;
    QMap<QKeySequence, QString> textsByMnemonic;
    for (const QAction* action : menu.actions()) {
        const QKeySequence key = QKeySequence::mnemonic(action->text());
        if (!key.isEmpty() && textsByMnemonic.contains(key)) {
            conflicts << textsByMnemonic[key] + " and " + action->text();
        }
        textsByMnemonic[key] = action->text();
        conflicts << (action->menu() ? findMnemonicConflicts(*action->menu()) : QStringList());
    }
    return conflicts;
}

std::vector<Run> makeTwoSeedGroups()
{
    std::vector<Run> runs;
    for (const int side : {0, 1}) {
        for (int seed = 0; seed < 4; ++seed) {
            std::mt19937 random(10 * side + seed);
            std::normal_distribution noise(0.0, 0.02);
            const double seedOffset = noise(random);
            const auto computeSeedLoss = [&](int step) {
                return computeLoss(step) + seedOffset + noise(random) + side * std::max(0, step - 300) / 1500.0;
            };
            const std::string name = std::string("resnet50_imagenet_") + (side ? "cosine_warmup" : "baseline") +
                                     "_seed" + std::to_string(seed);
            runs.push_back(makeRun(
                name, {makeCurve("train/loss", 1000, computeSeedLoss), makeCurve("val/loss", 1000, computeSeedLoss)},
                {{"lr", 0.1 * (1 + side)}, {"seed", seed}}));
            runs.back().info.warnings = {makeCorruptionWarning("metrics.csv", 4096)};
        }
    }
    return runs;
}

} // namespace

class LanguagesTest : public QObject {
    Q_OBJECT

    static bool hasChineseFont() { return !QFontDatabase::families(QFontDatabase::SimplifiedChinese).isEmpty(); }

    static void addLanguages()
    {
        QTest::addColumn<QByteArray>("code");
        for (const Language& language : languages) {
            QTest::newRow(std::string(language.code).c_str()) << QByteArrayView(language.code).toByteArray();
        }
    }

private Q_SLOTS:
    void init()
    {
        const QByteArray code = QTest::currentDataTag();
        if (code == "zh_CN" && !hasChineseFont()) {
            QSKIP("No font has Chinese characters");
        }
        qputenv("RUNDIFF_LANGUAGE", code.isEmpty() ? "en" : code);
        applyLanguage(getSystemLanguage());
    }

    void cleanup()
    {
        const QString errors = std::exchange(layoutErrors, {}).join('\n');
        QVERIFY2(errors.isEmpty(), qUtf8Printable(errors));
    }

    void languageChangeIsImmediateAndPersistent()
    {
        WindowDriver driver(makeDivergingPair());
        driver.window->getController().setBaseline(driver.readStoredInfo("b").id);
        driver.clickMenuPath({"View", "Language", "Deutsch"});
        attachToNewWindow(driver);
        WAIT_UNTIL(driver.getLabelText("verdict").startsWith("Abweichung bei Schritt 600"));
        QCOMPARE(driver.window->getController().runSelection.getBaseline()->getInfo().name, "b");
        QCOMPARE(QDialogButtonBox(QDialogButtonBox::Cancel).buttons().front()->text().remove('&'), "Abbrechen");
        QCOMPARE(getPreferredLanguage().code, "de");

        driver.clickMenuPath({"Ansicht", "Sprache", "Systemsprache"});
        attachToNewWindow(driver);
        WAIT_UNTIL(driver.getLabelText("verdict").startsWith("Diverged at step 600"));
        QCOMPARE(QDialogButtonBox(QDialogButtonBox::Cancel).buttons().front()->text().remove('&'), "Cancel");

        driver.clickMenuPath({"View", "Language", "简体中文"});
        attachToNewWindow(driver);
        WAIT_UNTIL(hasChineseFont() ? driver.getLabelText("verdict").startsWith("第 600 步出现分歧")
                                    : driver.getLabelText("notice").startsWith("No installed font"));
    }

    void languageChangeKeepsJobsRunning()
    {
        WindowDriver driver;
        AppController& controller = driver.window->getController();
        controller.launchJobs([] { return std::vector{planTraining("mlp", {{"steps", 1'000'000}})}; });
        driver.clickMenuPath({"View", "Language", "Deutsch"});
        QVERIFY(driver.window->isVisible() && !controller.jobs.isIdle());
        QVERIFY(driver.getLabelText("notice").startsWith("The language changes at the next start"));
        QCOMPARE(getPreferredLanguage().code, "de");
    }

    void menuMnemonicsAreUnique_data() { addLanguages(); }
    void menuMnemonicsAreUnique()
    {
        const WindowDriver driver(makeDivergingPair());
        QCOMPARE(findMnemonicConflicts(*driver.window->menuBar()).join('\n'), "");
    }

    void trainingAndTracePanesHaveNoOverflow_data() { addLanguages(); }
    void trainingAndTracePanesHaveNoOverflow()
    {
        WindowDriver driver;
        checkLayout(driver, "empty");
        AppController& controller = driver.window->getController();
        controller.launchJobs([] {
            return std::vector{planTraining("mlp", {{"steps", 12}}, "before"),
                               planTraining("mlp", {{"steps", 12}, {"loss_reduction", "sum"}},
                                            "after_the_upgrade_with_a_summed_loss_and_a_long_name")};
        });
        WAIT_UNTIL(controller.jobs.isIdle() && driver.getLegendLabels().size() == 2 &&
                   !controller.diagnosisController.getResult().isProvisional());
        controller.setCurrentRun(controller.runSelection.getComparedRun()->getInfo().id);
        checkLayout(driver, "traced");
        triggerAction(driver, "copyCommand");
        QCOMPARE(QApplication::clipboard()->text(),
                 "rundiff rerun after_the_upgrade_with_a_summed_loss_and_a_long_name");
        triggerAction(driver, "firstCell");
        WAIT_UNTIL(driver.findWidget<QAbstractItemView>("cellFigures")->model()->rowCount() > 0);
        checkLayout(driver, "cell");
        driver.findWidget<QPushButton>("log")->click();
        checkDialogLayout(driver, "log");

        triggerAction(driver, "bisect");
        WAIT_UNTIL(controller.bisector.getState() && controller.bisector.getState()->result &&
                   controller.jobs.isIdle());
        driver.findWidget<QWidget>("differences")->parentWidget()->raise();
        checkLayout(driver, "bisect");

        controller.launchJobs([] {
            return std::vector{planTraining("two-heads", {{"world_size", 2}, {"find_unused_parameters", false}})};
        });
        driver.window->close();
        checkDialogLayout(driver, "closing");
        WAIT_UNTIL(driver.findWidget<QPushButton>("remedy")->isVisible());
        checkLayout(driver, "failed");
    }

    void menusAndDialogsHaveNoOverflow_data() { addLanguages(); }
    void menusAndDialogsHaveNoOverflow()
    {
        WindowDriver driver(makeTwoSeedGroups());
        AppController& controller = driver.window->getController();
        WAIT_UNTIL(controller.diagnosisController.getResult().comparesBands);
        checkLayout(driver, "groups");
        controller.importer.queueImport(
            {(driver.scratch.writeFile("logs/notes.txt", "nothing\n")).parent_path().c_str()});
        WAIT_UNTIL(driver.findWidget<QLabel>("notice")->isVisible());
        controller.setCurrentRun(driver.readStoredInfo("resnet50_imagenet_cosine_warmup_seed2").id);
        driver.moveMouse(driver.getCard("train/loss"), driver.getCard("train/loss")->getPlotArea().rect.center());
        checkLayout(driver, "notice");

        for (const QAction* entry : driver.window->menuBar()->actions()) {
            entry->menu()->popup({});
            checkLayout(driver, *entry->menu(),
                        "menu" + QString::number(driver.window->menuBar()->actions().indexOf(entry)));
            entry->menu()->hide();
        }
        for (const char* action : {"about", "gestures", "notes", "colour", "group", "openFolder", "saveReport"}) {
            triggerAction(driver, action);
            checkDialogLayout(driver, action);
        }
        triggerAction(driver, "record");
        checkDialogLayout(driver, "record", "no-such-program train.py");
        promptConfirmations(driver.window.get(),
                            {.untrustedActions = {"python train.py"},
                             .overwrittenFiles = {"out/last.ckpt"},
                             .missingSecrets = {{"HF_TOKEN", true}, {"WANDB_API_KEY", false}}},
                            [](const Confirmations&) {});
        checkDialogLayout(driver, "questions");
        (new PatternDialog(driver.window.get(),
                           driver.scratch.writeFile("odd.log", "start\nupdate 1 -> 0.9\nupdate 2 -> 0.7\n").c_str()))
            ->open();
        checkDialogLayout(driver, "pattern", R"(update (?<step>\d+) -> (?<loss>\S+))");
    }
};

QTEST_MAIN(LanguagesTest)
#include "languages_test.moc"

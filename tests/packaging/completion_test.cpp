#include "core/settings/recipes.h"
#include "tests/cli/clifixture.h"

#include <QRegularExpression>

using namespace rundiff;
using namespace rundiff::test;

class CompletionTest : public QObject {
    Q_OBJECT

    /// The directive for the shell, then the candidates without their descriptions.
    QStringList getCompletions(const QString& line) const
    {
        Argv arguments{"--complete", "--workspace", m_rundiff.getWorkspacePath()};
        for (const QString& word : line.split(' ')) {
            arguments.push_back(word.toStdString());
        }
        return QString::fromStdString(runProcess(getProgramPath("rundiff"), arguments).standardOutput)
            .remove(QRegularExpression("\t.*"))
            .split('\n', Qt::SkipEmptyParts);
    }

    /// `replaced` is the end of the line that readline passes to the completion function.
    std::string completeInBash(const std::string& line, const std::string& currentWord) const
    {
        const char* script = R"(source "$1"; compopt() { :; }; export RUNDIFF_WORKSPACE=$3
            COMP_LINE="rundiff $4"; COMP_POINT=${#COMP_LINE}; _rundiff "$2" "$5"; printf %s "${COMPREPLY[*]}")";
        return runProcess("bash", {"-c", script, "bash", getSourcePath("packaging/completions/rundiff.bash"),
                                   getProgramPath("rundiff"), m_rundiff.getWorkspacePath(), line, currentWord})
            .standardOutput;
    }

    CliFixture m_rundiff;

private Q_SLOTS:
    void initTestCase()
    {
        for (const std::string name : {"base", "lr=0.1 it's $(id)"}) {
            QCOMPARE(
                m_rundiff({"import", m_rundiff.directory.writeFile(name + ".csv", "step,loss\n0,1\n1,2\n")}).exitStatus,
                0);
        }
    }

    void completionsMatchCursorContext_data()
    {
        QTest::addColumn<QString>("words");
        QTest::newRow("comp") << "files compare";
        QTest::newRow("compare --ju") << "nothing --junit";
        QTest::newRow("compare b") << "files base";
        QTest::newRow("compare base --json --vs base b") << "files base";
        QTest::newRow("compare base --junit b") << "files";
        QTest::newRow("compare base --metric ") << "nothing loss";
        QTest::newRow("check base ")
            << "nothing --help --workspace --language --json --replay --step --module --reproducer --disk-budget --overwrite --trust";
        QTest::newRow("import --decimal ") << "nothing point comma";
        QTest::newRow("list --workspace ") << "folders";
        QTest::newRow("plot --phase b") << "nothing backward";
        QTest::newRow("train --name x le") << "files lenet";
        QTest::newRow("train resnet --set sync_b") << "nothing sync_batchnorm=";
        QTest::newRow("train mlp --set sync_b") << "nothing";
        QTest::newRow("train mlp --set pyt") << "nothing";
        QTest::newRow("train mlp --set inplace=") << "nothing inplace=true inplace=false";
        QTest::newRow("train mlp --set=optimizer=ad") << "nothing --set=optimizer=adam --set=optimizer=adamw";
        QTest::newRow("train mlp --set data=") << "folders";
        QTest::newRow("record --set a") << "nothing arg.";
        QTest::newRow("record --set seed=1 -- python --") << "command";
    }

    void completionsMatchCursorContext()
    {
        QFETCH(const QString, words);
        QCOMPARE(getCompletions(QTest::currentDataTag()).join(' '), words);
    }

    void bashQuotesRunName()
    {
        QCOMPARE(completeInBash("check lr", "lr"), R"(lr=0.1\ it\'s\ \$\(id\))");
        QCOMPARE(completeInBash(R"(check lr=0.1\ i)", R"(0.1\ i)"), R"(0.1\ it\'s\ \$\(id\))");
        QCOMPARE(completeInBash("check 'lr=0.1 i", "lr=0.1 i"), R"x(lr=0.1 it'\''s $(id))x");
        QCOMPARE(completeInBash("check \"lr", "lr"), R"(lr=0.1 it's \$(id))");
    }

    void bashCompletesValueAfterEqualsSign()
    {
        QCOMPARE(completeInBash("train  mlp --set inplace=", ""), "true false");
    }

    void manPageListsCommandsOptionsRecipesAndSettings()
    {
        const std::string page =
            QString::fromStdString(runProcess(getProgramPath("rundiff"), {"--manual-page"}).standardOutput)
                .remove('\\')
                .toStdString();
        const QStringList commands = getCompletions("").mid(1);
        QVERIFY(commands.contains("bisect"));
        for (const QString& command : commands) {
            VERIFY_CONTAINS(page, "rundiff " + command.toStdString());
            for (const QString& option : getCompletions(command + " --").mid(1)) {
                VERIFY_CONTAINS(page, option.toStdString());
            }
        }
        for (const Recipe& recipe : getRecipeTable()) {
            VERIFY_CONTAINS(page, '&' + std::string(recipe.name) + '\n');
        }
        for (const Setting& setting : getSettingTable()) {
            VERIFY_CONTAINS(page, '&' + std::string(setting.name) + '=');
        }
    }
};

QTEST_GUILESS_MAIN(CompletionTest)
#include "completion_test.moc"

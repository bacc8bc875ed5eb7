// Splits a command line into arguments.
#include "core/base/error.h"
#include "core/command/commandline.h"
#include "tests/support/fixtures.h"

using namespace rundiff;

class CommandLineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void splitHonorsQuotesWithoutExpansion()
    {
        QCOMPARE(splitCommandLine(R"( a 'b "c' "d'e"f \ g\; '' $HOME * )"),
                 (ArgumentList{"a", "b \"c", "d'ef", "g;", "", "$HOME", "*"}));
        QVERIFY_THROWS_EXCEPTION(Error, splitCommandLine("a | b"));
        QVERIFY_THROWS_EXCEPTION(Error, splitCommandLine("a 'b"));
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "commandline_test.moc"

// Number formatting, placeholders and name matching.
#include "core/base/stringmatch.h"
#include "core/base/translation.h"
#include "core/base/value.h"
#include "tests/support/fixtures.h"

#include <cmath>

using namespace rundiff;

class StringsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void formattedNumbersRoundTrip()
    {
        QCOMPARE(formatNumber(0.05), "0.05");
        QCOMPARE(formatNumber(100000), "100000");
        QCOMPARE(formatNumber(1e-5), "1e-05");
        QCOMPARE(formatNumber(0.1F), "0.10000000149011612");
        QCOMPARE(formatNumber(-std::nan("")), "nan");
        QCOMPARE(formatNumber(-HUGE_VAL), "-inf");
    }

    void percentSignInArgumentIsNotSubstituted()
    {
        QCOMPARE(TranslatableString("Test", "%2 and %1, 5%").arg("100%2", 7), "7 and 100%2, 5%");
    }

    void nameIsSplitAtSeparatorsCaseChangesAndDigits()
    {
        QCOMPARE(tokenizeName("Train/totalLoss_2"), (std::vector<std::string>{"train", "total", "loss", "2"}));
        QCOMPARE(tokenizeName("fp16.损失"), (std::vector<std::string>{"fp", "16", "损失"}));
    }

    void phraseMatchesOnlyWholeTokens()
    {
        QVERIFY(endsWithTokens("optimizer.learningRate", {"momentum", "learning rate"}));
        QVERIFY(!endsWithTokens("learning_rate_decay", {"learning rate"}));
        QVERIFY(containsTokens("learning_rate_decay", {"learning rate"}));
        QVERIFY(!containsTokens("unlearning_rates", {"learning rate"}));
    }
};

QTEST_GUILESS_MAIN(StringsTest)
#include "strings_test.moc"

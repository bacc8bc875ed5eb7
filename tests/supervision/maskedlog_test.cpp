// Output is masked the same way however it is split into chunks.
#include "core/supervision/maskedlog.h"
#include "tests/support/fixtures.h"

using namespace rundiff;
using namespace rundiff::test;

class MaskedLogTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void chunkBoundariesDoNotChangeTheResult_data()
    {
        QTest::addColumn<QString>("separator");
        QTest::addColumn<int>("chunkSize");
        for (const int chunkSize : {7, 1000, 65536}) {
            QTest::addRow("lines, %d", chunkSize) << "\n" << chunkSize;
            QTest::addRow("progress bar, %d", chunkSize) << "\r" << chunkSize;
        }
        QTest::newRow("one line, 97") << " " << 97;
        QTest::newRow("one line, 65536") << " " << 65536;
    }

    void chunkBoundariesDoNotChangeTheResult()
    {
        QFETCH(const QString, separator);
        QFETCH(const int, chunkSize);
        const QString pattern =
            ("step 1 tokens: 4096 password: %1 via me:%1@proxy.example got %2" + separator).repeated(1500);
        const std::string output =
            QString(pattern).replace("%1", "hunter-two").replace("%2", "learned-value").toStdString();
        SecretMasker secrets;
        secrets.addSecrets(Properties{{"env.HF_TOKEN_WRITE", "learned-value"}});
        const TemporaryDirectory directory;
        MaskedLog log(directory / "output.log", secrets);
        for (std::size_t start = 0; start < output.size(); start += chunkSize) {
            log.append(std::string_view(output).substr(start, chunkSize));
        }
        log.finish();
        QVERIFY(readFile(directory / "output.log") ==
                QString(pattern).replace("%1", "***").replace("%2", "***").toStdString());
    }
};

QTEST_GUILESS_MAIN(MaskedLogTest)
#include "maskedlog_test.moc"

#include "tests/fuzz/targets.h"
#include "tests/support/fixtures.h"

using namespace rundiff::test;
namespace fs = std::filesystem;

class InputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void corpusInputsYieldValidRunsOrError()
    {
        int inputCount = 0;
        for (const fs::path& target : fs::directory_iterator(getSourcePath("tests/fuzz/inputs"))) {
            for (const fs::path& input : fs::directory_iterator(target)) {
                QVERIFY_THROWS_NO_EXCEPTION(runFuzzTarget(target.filename().native(), readFile(input)));
                ++inputCount;
            }
        }
        QVERIFY(inputCount > 20);
    }
};

QTEST_GUILESS_MAIN(InputsTest)
#include "inputs_test.moc"

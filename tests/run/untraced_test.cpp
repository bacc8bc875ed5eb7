// The effect of a trace's omissions on a verdict, for current messages and for the texts of older files.
#include "core/run/untraced.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::test;

class UntracedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void legacyTextKeepsItsEffectOnVerdict_data()
    {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<std::string>("expectedId");
        QTest::addColumn<bool>("hidesIfIdentical");
        QTest::addColumn<bool>("hidesIfNotIdentical");
        const auto addRow = [](const char* text, const char* id, bool hidesIfIdentical, bool hidesIfNotIdentical) {
            QTest::newRow(text) << std::string(text) << std::string(id) << hidesIfIdentical << hidesIfNotIdentical;
        };
        // The first nine are all the omissions that the probe and the worker of commit 22b9855 write.
        addRow("The inside of net.block is not traced: it is compiled or scripted.", "probe.compiled_module_untraced",
               false, false);
        addRow("What runs inside functions that went through torch.compile is not traced.",
               "probe.compiled_function_untraced", false, false);
        addRow("The script has no optimizer, so each backward pass is taken for a step.", "probe.no_optimizer", false,
               false);
        addRow("Forward and backward passes are not traced: cuda_graph hides them.", "training.cuda_graph_untraced",
               false, false);
        addRow("Sharded parameters, their gradients and their updates are not traced.",
               "probe.sharded_parameters_untraced", false, true);
        addRow(
            "Some tensors are not traced: sparse, nested, complex, quantized, sharded or vmapped ones, or those on other devices than the CPU and CUDA.",
            "probe.unsupported_tensors_untraced", false, true);
        addRow("Nothing is traced after 3 steps: the script replays a CUDA graph.", "", true, true);
        addRow("Nothing is traced. Tensors on a GPU need Rundiff's CUDA library.", "", true, true);
        addRow("Lockstep ends before step 4: the models have other shapes.", "", true, true);
        addRow("The inside of net", "", true, true);
        addRow("The script has no optimizer, so each backward pass is taken for a step. More.", "", true, true);
    }

    void legacyTextKeepsItsEffectOnVerdict()
    {
        QFETCH(std::string, text);
        const Message message = migrateStoredMessage(text);
        QCOMPARE(message.text, text);
        QTEST(message.id, "expectedId");
        QTEST(mayHideDifference(message, {}, true), "hidesIfIdentical");
        QTEST(mayHideDifference(message, {}, false), "hidesIfNotIdentical");
    }

    void legacyTextGetsItsArgument()
    {
        const Message message = migrateStoredMessage("The inside of a.b is not traced: it is compiled or scripted.");
        QCOMPARE(getArgumentTexts(message), std::vector<std::string>{"a.b"});
    }

    void unterminatedJournalIsHarmlessOnlyIfStopWasRequested()
    {
        const Message omission("import.unterminated_journal", {"7"}, "text");
        QVERIFY(mayHideDifference(omission, {}, true));
        QVERIFY(!mayHideDifference(omission, {.stoppedOnRequest = true}, false));
    }

    void constantsMatchMessageDefinitions()
    {
        const std::string probe = "resources/probe/rundiff_probe/tracing/";
        const std::vector<std::pair<std::string_view, std::string>> definitions{
            {untraced::compiledModule, probe + "opaque.py"},
            {untraced::compiledFunction, probe + "opaque.py"},
            {untraced::compiledBackward, probe + "patches.py"},
            {untraced::noOptimizer, probe + "updates.py"},
            {untraced::shardedParameters, probe + "weights.py"},
            {untraced::unsupportedTensors, probe + "tensor_recorder.py"},
            {untraced::cudaGraph, "core/train/tracing/trainingtracer.cpp"},
            {untraced::unterminatedJournal, "core/journal/processmerge.cpp"},
            {untraced::multipleTrainings, "core/journal/processmerge.cpp"}};
        for (const auto& [id, file] : definitions) {
            const std::string literal = std::string("\"").append(id).append("\"");
            QVERIFY2(readFile(getSourcePath(file)).find(literal) != std::string::npos, literal.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(UntracedTest)
#include "untraced_test.moc"

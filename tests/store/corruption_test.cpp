// Reading corrupt and malformed run files.
#include "core/base/error.h"
#include "core/store/workspace.h"
#include "tests/store/fullrun.h"
#include "tests/support/messages.h"
#include "tests/support/synthetictraces.h"

#include <format>
#include <random>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

Run makeTracedRun()
{
    Run run = makeFullRun();
    Trace trace = *makeTrace({.moduleCount = 2, .stepCount = 2, .phases = {Phase::Forward}});
    trace.scalarRecords = {{.step = 1, .value = 0.5}};
    run.trace = std::make_shared<const Trace>(std::move(trace));
    return run;
}

template <typename Row>
bool hasSameBytes(const std::vector<Row>& a, const std::vector<Row>& b)
{
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Verifies that the run loads unchanged, or that the error names `file` and increments `rejectionCount`.
void verifyIntactOrRejected(const fs::path& file, const Trace& expectedTrace, int& rejectionCount)
{
    try {
        const Run loadedRun = Workspace::loadRun({.file = file});
        verifyFullRun(loadedRun);
        QVERIFY(loadedRun.trace && hasSameBytes(loadedRun.trace->tensorRecords, expectedTrace.tensorRecords) &&
                hasSameBytes(loadedRun.trace->steps, expectedTrace.steps) &&
                hasSameBytes(loadedRun.trace->scalarRecords, expectedTrace.scalarRecords));
        QVERIFY(std::ranges::equal(loadedRun.trace->sites, expectedTrace.sites, {}, &SiteInfo::site, &SiteInfo::site));
    } catch (const Error& error) {
        VERIFY_CONTAINS(error.what(), file.native());
        ++rejectionCount;
    }
}

std::string corruptBytes(std::string bytes, std::mt19937& generator)
{
    const std::size_t offset = generator() % bytes.size();
    const std::size_t length = std::min<std::size_t>(bytes.size() - offset, 1 + generator() % 600);
    switch (generator() % 5) {
    case 0:
        return bytes.substr(0, offset);
    case 1:
        return bytes.replace(offset, length, length, generator() % 2 ? '\0' : '\xff');
    case 2:
        return bytes.replace(offset, length, bytes.substr(generator() % (bytes.size() - length + 1), length));
    case 3:
        return bytes.insert(offset, length, '\r');
    default:
        std::generate_n(&bytes[offset], length, generator);
        return bytes;
    }
}

Message getLoadError(const RunEntry& entry)
{
    return captureError([&] { Workspace::loadRun(entry); });
}

} // namespace

class CorruptionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void corruptFileIsReadExactlyOrRejected()
    {
        const TemporaryDirectory directory;
        const Run run = makeTracedRun();
        const std::string intactBytes = readFile(Workspace(directory.getPath()).saveRun(run).file);
        std::mt19937 generator(qEnvironmentVariableIntValue("RUNDIFF_TEST_SEED"));
        int rejectionCount = 0;
        const auto checkBytes = [&](const std::string& bytes) {
            // Creating a file is faster than truncating one, which some file systems flush.
            fs::remove(directory / "corrupt.h5");
            verifyIntactOrRejected(directory.writeFile("corrupt.h5", bytes), *run.trace, rejectionCount);
        };
        checkBytes(intactBytes);
        QCOMPARE(rejectionCount, 0);
        for (std::size_t offset = 0; offset < intactBytes.size() && !QTest::currentTestFailed(); ++offset) {
            std::string bytes = intactBytes;
            bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << generator() % 8));
            checkBytes(bytes);
        }
        for (int iteration = 0; iteration < 2000 && !QTest::currentTestFailed(); ++iteration) {
            checkBytes(corruptBytes(intactBytes, generator));
        }
        QCOMPARE_GT(rejectionCount, std::ssize(intactBytes) / 2);
    }

    void bitFlipIsDetectedInParallelRead()
    {
        const TemporaryDirectory directory;
        const auto getValue = [](int step) { return 0.5 * step; };
        Run run = makeRun("long", {makeCurve("a", 70'000, getValue), makeCurve("b", 70'000, getValue)});
        const RunEntry entry = Workspace(directory.getPath()).saveRun(run);
        QVERIFY(hasSameBits(Workspace::loadRun(entry).series.at(1).points, run.series.at(1).points));
        std::string bytes = readFile(entry.file);
        bytes[bytes.size() - 100] ^= 1;
        directory.writeFile(entry.file, bytes);
        const Message error = getLoadError(entry);
        QCOMPARE(error.id, "store.corrupt_data");
        QCOMPARE(getArgumentTexts(error), (std::vector<std::string>{entry.file, "b"}));
        QCOMPARE(Workspace::loadRun(entry, [](const std::string& name) { return name == "a"; }).series.size(), 1);
    }

    void invalidFileIsRejected()
    {
        const std::string externalDataError = "store.external_data";
        const std::string corruptionError = "store.corrupt_data";
        // h5py code and the expected error id, if any. `edit_index` modifies the series index and removes its checksum.
        const std::vector<std::pair<std::string, std::string>> cases{
            {"f.attrs['rundiff_format'] = 99", "store.unsupported_format_version"},
            {"del f.attrs['rundiff_format']", "store.not_a_run_file"},
            {"del f['value']; f['value'] = h5py.ExternalLink(other_file, 'value')", externalDataError},
            {"del f['info']; f['info'] = h5py.ExternalLink(other_file, 'info')", externalDataError},
            {"f['o'] = h5py.ExternalLink(other_file, '/'); del f['trace']; f['trace'] = h5py.SoftLink('/o/trace')",
             externalDataError},
            {"del f['value']; f.create_dataset('value', (13,), 'f8', external=[(other_file, 0, 104)])",
             externalDataError},
            {"del f['value']; v = h5py.VirtualLayout((13,), 'f8'); v[:] = h5py.VirtualSource(other_file, 'value', (13,));"
             "f.create_virtual_dataset('value', v)",
             externalDataError},
            {"v = f['value'][:]; del f['value']; f.create_dataset('value', data=v, compression='lzf')",
             "store.repacked_file"},
            {"del f['step']; f.create_dataset('step', (10**15,), 'i8')", corruptionError},
            {"t = f['trace_marks'].dtype; del f['trace_marks']; f.create_dataset('trace_marks', (10**13,), t)",
             corruptionError},
            {"del f['info']; f.create_dataset('info', (), 'S2000000000')", corruptionError},
            {"del f['info']; f['info'] = 'of variable length'", corruptionError},
            {"v = f['value'][:]; del f['value']; f['value'] = v.astype('f4')", corruptionError},
            {"edit_index(lambda s: s['acc'].update(count=10**15))", corruptionError},
            {"edit_index(lambda s: s['acc'].update(start=2**64 - 1))", corruptionError},
            {"edit_index(lambda s: s.update({str(n): s['acc'] for n in range(1000)}))", corruptionError},
            {"del f['trace_marks'].attrs['crc32c']; f['trace_marks'][0, 'site'] = 99", corruptionError},
            {"edit_index(lambda s: None)", ""}};
        const TemporaryDirectory directory;
        const fs::path otherFile = Workspace(directory.getPath()).saveRun(makeTracedRun()).file;
        std::vector<std::string> arguments{"-c", R"(import h5py, json, numpy, shutil, sys
def edit_index(change):
    info = json.loads(f['info'][()])
    change(info['series'])
    del f['info']
    f['info'] = numpy.bytes_(json.dumps(info))
other_file = sys.argv[1]
for index, code in enumerate(sys.argv[2:]):
    with h5py.File(shutil.copy(other_file, f'{other_file}{index}'), 'r+') as f:
        exec(code))",
                                           otherFile};
        std::ranges::transform(cases, std::back_inserter(arguments),
                               [](const auto& testCase) { return testCase.first; });
        QCOMPARE(runProcess(getPythonPath(), arguments).standardError, "");
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const auto& [code, expectedError] = cases[index];
            const Message error = getLoadError({.file = otherFile.native() + std::to_string(index)});
            QVERIFY2(error.id == expectedError && error.empty() == expectedError.empty(),
                     std::format("{}: {}", code, error.text).c_str());
        }
        fs::rename(otherFile.native() + '0', otherFile);
        VERIFY_THROWS_MESSAGE("store.unsupported_format_version",
                              Workspace(directory.getPath()).saveRun(makeTracedRun()));
        QCOMPARE(getLoadError({.file = otherFile}).arguments.at(1).text, "99");
    }

    void deeplyNestedMessageIsTruncated()
    {
        const TemporaryDirectory directory;
        const RunEntry entry = Workspace(directory.getPath()).saveRun(makeFullRun());
        const char* script = R"(import h5py, numpy, sys
message = b'{"id": "test.nested", "text": "why", "arguments": [' * 200000 + b']}' * 200000
with h5py.File(sys.argv[1], 'r+') as f:
    info = f['info'][()]
    del f['info']
    f['info'] = numpy.bytes_(b'{"failure_message": ' + message + b', ' + info[1:]))";
        QCOMPARE(runProcess(getPythonPath(), {"-c", script, entry.file}).standardError, "");
        const Message failure = Workspace::loadInfo(entry).failure;
        int depth = 0;
        for (const Message* message = &failure; !message->arguments.empty(); message = &message->arguments.front()) {
            ++depth;
        }
        QCOMPARE(depth, maxMessageDepth);
    }
};

QTEST_GUILESS_MAIN(CorruptionTest)
#include "corruption_test.moc"

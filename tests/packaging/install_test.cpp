#include "tests/cli/clifixture.h"

using namespace rundiff::test;
namespace fs = std::filesystem;

/// `cmake --install`, into a directory that is then moved. The packages themselves are checked by `./dev package
/// --check`.
class InstallTest : public QObject {
    Q_OBJECT

    fs::path installComponents(const std::string& name, const Argv& components) const
    {
        for (const std::string& component : components) {
            runProcess(RUNDIFF_CMAKE, {"--install", getProgramPath("rundiff").parent_path().parent_path(), "--prefix",
                                       m_scratch / "first", "--component", component});
        }
        fs::rename(m_scratch / "first", m_scratch / name);
        return m_scratch / name;
    }

    static ProcessResult runInstalled(const fs::path& prefix, Argv arguments)
    {
        arguments.insert(arguments.begin(), {"--workspace", prefix / "runs"});
        return runProcess(prefix / "bin/rundiff", arguments);
    }

    TemporaryDirectory m_scratch;

private Q_SLOTS:
    void initTestCase() { qunsetenv("RUNDIFF_LIBRARY"); }

    void relocatedInstallationTrainsPlotsAndRecords()
    {
        const fs::path prefix = installComponents("moved here", {"viewer", "probe", "worker"});
        const fs::path script = m_scratch.writeFile("train.py", R"(
import ctypes, sys, rundiff_probe
ctypes.CDLL(rundiff_probe.__path__[0] + "/librundiff_probe.so")
print(rundiff_probe.__file__)
open(sys.argv[1], "w").write("step,loss\n0,1\n1,0.5\n")
)");
        QCOMPARE(runInstalled(prefix, {"train", "mlp", "--set", "steps=3"}).standardOutput, "mlp\n");
        QCOMPARE(runInstalled(prefix, {"plot", "mlp", "-o", m_scratch / "plot.png"}).exitStatus, 0);
        const ProcessResult recordResult =
            runInstalled(prefix, {"record", "--", getPythonPath(), script, m_scratch / "metrics.csv"});
        QCOMPARE(recordResult.exitStatus, 0);
        VERIFY_CONTAINS(recordResult.standardError, "moved here/lib/rundiff/probe");
        VERIFY_CONTAINS(runInstalled(prefix, {"export", "train"}).standardOutput, "train,loss,1,");
    }

    void viewerWithoutWorkerNamesMissingPackage()
    {
        const fs::path prefix = installComponents("viewer", {"viewer"});
        const ProcessResult outcome = runInstalled(prefix, {"train", "mlp"});
        QCOMPARE(outcome.exitStatus, 2);
        VERIFY_CONTAINS(outcome.standardError, ". Install the package rundiff-worker");
        QCOMPARE(runInstalled(prefix, {"list"}).standardOutput, "");
    }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"

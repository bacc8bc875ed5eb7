#include "core/import/metadata/runmetadata.h"
#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::string listMetadata(const std::string& name, std::string_view bytes)
{
    const TemporaryDirectory scratch;
    const RunInfo info = readMetadata(scratch.writeFile(name, bytes));
    return formatProperties(info.settings) + "| " + formatProperties(info.packages) + "| " +
           formatProperties(info.hardware);
}

} // namespace

class RunMetadataTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsPipFreezeInAnyEncoding_data()
    {
        addEncodingVariants(
            "# frozen\nPyTorch_Lightning==2.1.0\ntorch==2.1.0+cu121\nnumpy>=1.20\n-e .\nmine @ git+https://me:pw@host/mine@abc1\n");
    }

    void readsPipFreezeInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(listMetadata("any", bytes), "| mine=@ abc1 numpy=>=1.20 pytorch-lightning=2.1.0 torch=2.1.0+cu121 | ");
    }

    void readsCondaExportInAnyEncoding_data()
    {
        addEncodingVariants(
            "name: a\nchannels:\n  - conda-forge\ndependencies:\n  - pytorch=1.10=cpu_0\n  - pip:\n    - tqdm==4.1\nprefix: /a\n");
    }

    void readsCondaExportInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(listMetadata("environment.yml", bytes), "| torch=1.10 tqdm=4.1 | ");
    }

    void readsYamlInAnyEncoding_data() { addEncodingVariants("model:\n  width: 8\nlr: 0.5\n"); }

    void readsYamlInAnyEncoding()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(listMetadata("config.yaml", bytes), "lr=0.5 model.width=8 | | ");
    }

    void readsCondaListAndPipList()
    {
        QCOMPARE(
            listMetadata(
                "a",
                "# packages in environment at /a:\n#\n# Name Version Build Channel\n_mutex 0.1 main\nnumpy  1.19.2  py36_0  conda-forge\n"),
            "| _mutex=0.1 numpy=1.19.2 | ");
        QCOMPARE(listMetadata("a", "Package Version\n------- -------\nnumpy   1.19.2\n"), "| numpy=1.19.2 | ");
    }

    void readsCollectEnv()
    {
        QCOMPARE(
            listMetadata(
                "a",
                "PyTorch version: 2.1.0+cu121\nIs debug build: False\nCUDA used to build PyTorch: 12.1\nOS: Ubuntu 22.04\n"
                "Python version: 3.10.12 (main) [GCC 11]\nGPU models and configuration: \nGPU 0: A100\nGPU 1: A100\n"
                "Nvidia driver version: Could not collect\n[pip3] torch==2.1.0\n[conda] numpy  1.26.0  pypi_0  pypi\n"),
            "| numpy=1.26.0 python=3.10.12 torch=2.1.0+cu121 | cuda=12.1 gpu=A100 gpu_count=2 os=Ubuntu 22.04 ");
        QCOMPARE(
            listMetadata(
                "a",
                "* CUDA:\n\t- GPU:\n\t\t- V100\n\t- available: True\n\t- version: 11.3\n* Packages:\n\t- pyTorch_debug: False\n"
                "\t- pyTorch_version: 1.10.0\n\t- pytorch-lightning: 1.5.4\n* System:\n\t- OS: Linux\n\t- architecture:\n\t\t- 64bit\n"
                "\t- python: 3.8.5\n\t- version: #1 SMP\n"),
            "| python=3.8.5 pytorch-lightning=1.5.4 torch=1.10.0 | cuda=11.3 gpu=V100 gpu_count=1 os=Linux ");
    }

    void readsArgumentDumps()
    {
        for (const char* dump :
             {"Namespace(amp=True, lr=0.1, name='a')\n", "amp: True\nlr: 0.1\nname: a\n", "amp=True\nlr=0.1\nname=a\n",
              "--amp\n--lr 0.1\n--name=a\n", R"({"amp": true, "lr": 0.1, "name": "a"})"}) {
            QCOMPARE(listMetadata("args.txt", dump), "amp=true lr=0.1 name=a | | ");
        }
    }

    void metadataComesFromSiblingFilesAndHydraConfig()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("12-00-00/.hydra/config.yaml", "lr: 1\nseed: 7\n");
        scratch.writeFile("12-00-00/csv/version_0/hparams.yaml", "lr: 2\n");
        scratch.writeFile("12-00-00/csv/version_0/pip_freeze.txt", "torch==2.0\n");
        scratch.writeFile("12-00-00/csv/version_0/metrics.csv", "step,loss\n0,1\n");
        const RunInfo info = readSingleRun(scratch.getPath()).info;
        QCOMPARE(formatProperties(info.settings) + formatProperties(info.packages), "lr=2 seed=7 torch=2.0 ");
    }

    void metadataWithoutLogsSuggestsAttach()
    {
        const TemporaryDirectory scratch;
        for (const auto& path : {scratch.writeFile("requirements.txt", "torch==2.0\n"), scratch.getPath()}) {
            VERIFY_HAS_MESSAGE(findRuns({path}).emptyReasons.at(0), "import.hint_attach");
        }
    }
};

QTEST_GUILESS_MAIN(RunMetadataTest)
#include "runmetadata_test.moc"

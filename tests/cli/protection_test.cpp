// A rerun changes no file that existed before it, and ordinary scripts still run.
#include "tests/cli/scriptfixture.h"
#include "tests/cli/storedmessages.h"

#include <algorithm>
#include <iterator>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

/// The baseline is imported, so the files that the script writes are unknown.
class ImportedBaseline : public ScriptFixture {
public:
    ImportedBaseline()
    {
        directory.writeFile("logs/version_0/metrics.csv", "step,loss\n0,2\n1,1\n");
        (*this)({"import", "logs/version_0"});
    }

    /// `python` in the script is the tests' interpreter.
    ProcessResult rerunScript(const std::string& script, Argv options = {}) const
    {
        directory.writeFile("a.sh", "set -e; python() { " + getPythonPath().string() +
                                        " -c \"import os, sys; $1\"; }\n" + script);
        options.insert(options.begin(), {"rerun", "version_0"});
        options.insert(options.end(), {"--", "sh", "a.sh"});
        return (*this)(options);
    }

    /// The content of a rerun's copy of the file.
    std::string readBackup(const std::string& name) const
    {
        const fs::path job = fs::directory_iterator(getWorkspacePath() / "jobs")->path();
        return readFile(job / "backup" / fs::canonical(directory.getPath()).relative_path() / name);
    }
};

} // namespace

class ProtectionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void existingFileIsNotChanged_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("overwritten") << "echo new > out/deep/model";
        QTest::newRow("updated in place") << R"sh(python "open('out/deep/model', 'r+b').write(b'new')")sh";
        QTest::newRow("truncated by path") << R"sh(python "os.truncate('out/deep/model', 1)")sh";
        QTest::newRow("truncated after appending") << R"sh(python "open('out/deep/model', 'a').truncate(1)")sh";
        QTest::newRow("replaced") << "echo new > new; mv new out/deep/model";
        QTest::newRow("renamed") << "mv out/deep/model out/deep/model.old";
        QTest::newRow("deleted") << "rm -r out";
        QTest::newRow("in a renamed directory") << "mv out out.old";
        QTest::newRow("through a symbolic link") << "ln -s out/deep/model link; echo new > link";
        QTest::newRow("through a hard link") << "ln out/deep/model link; echo new > link";
        QTest::newRow("edited by sed") << "sed -i s/old/new/ out/deep/model";
        QTest::newRow("by a child without the environment") << "env -i /bin/sh -c 'echo new > out/deep/model'";
        QTest::newRow("after clearing the environment")
            << R"sh(python "os.environ.clear(); open('out/deep/model', 'w')")sh";
        QTest::newRow("checkpoint in a cache") << "echo new > .cache/model.pt";
    }

    void existingFileIsNotChanged()
    {
        QFETCH(const QString, script);
        const ImportedBaseline rundiff;
        const std::array files{rundiff.directory.writeFile("out/deep/model", "old"),
                               rundiff.directory.writeFile(".cache/model.pt", "old")};
        const ProcessResult outcome = rundiff.rerunScript(script.toStdString());
        QCOMPARE(outcome.exitStatus, 2);
        VERIFY_CONTAINS(outcome.standardError, "--overwrite");
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        for (const fs::path& file : files) {
            QCOMPARE(readFile(file), "old");
        }
        VERIFY_STATUS(rundiff.rerunScript("rm -f link\n" + script.toStdString(), {"--overwrite"}), 0);
        QVERIFY(readFile(files[0]) != "old" || readFile(files[1]) != "old");
    }

    void ordinaryScriptRunsAndChangedStateIsBackedUp()
    {
        ImportedBaseline rundiff;
        rundiff.variables["TRITON_CACHE_DIR"] = (rundiff.directory / "kernels").c_str();
        const std::array stateFiles{"__pycache__/a.pyc", ".cache/hub/refs/main", "kernels/a.json", "data.lock"};
        for (const char* name : stateFiles) {
            rundiff.directory.writeFile(name, "old");
        }
        rundiff.directory.writeFile("empty", "");
        rundiff.directory.writeFile("train.txt", "old\n");
        fs::create_symlink("logs/version_0", rundiff.directory / "latest");
        const std::string insertScript =
            "import sqlite3; c = sqlite3.connect('" + (rundiff.directory / "runs.db").string() +
            "'); c.execute('create table if not exists t(x)'); c.execute('insert into t values (1)'); c.commit()";
        VERIFY_STATUS(runProcess(getPythonPath(), {"-c", insertScript}), 0);
        const std::string oldDatabase = readFile(rundiff.directory / "runs.db");

        const ProcessResult outcome = rundiff.rerunScript("python \"" + insertScript + '"' + R"sh(
            echo new > tmp; mv tmp __pycache__/a.pyc; echo new | tee .cache/hub/refs/main kernels/a.json; rm data.lock
            echo 1 >> empty; echo 2 > empty; echo new >> train.txt; echo x > /dev/null; printf sh > /proc/self/comm
            mkdir -p new/deep; echo 1 > new/deep/a; echo 2 > new/deep/a; mv new logs/version_1; ln -sfn logs/version_1 latest
            sed -i s/2/3/ latest/deep/a; rm -r logs/version_1)sh");
        VERIFY_STATUS(outcome, 0);
        QVERIFY2(!hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"), outcome.standardError.c_str());
        QCOMPARE(readFile(rundiff.directory / "train.txt"), "old\nnew\n");
        QVERIFY(readFile(rundiff.directory / "runs.db") != oldDatabase);
        QCOMPARE(rundiff.readBackup("runs.db"), oldDatabase);
        for (const char* name : stateFiles) {
            QCOMPARE(rundiff.readBackup(name), "old");
        }
    }

    /// safetensors 0.8 renames such a file onto its target without the C library.
    void temporaryCheckpointIsRefusedBesideExistingOne()
    {
        const ImportedBaseline rundiff;
        rundiff.directory.writeFile("old/model.safetensors", "old");
        rundiff.directory.writeFile("new/config.json", "{}");
        const ProcessResult outcome = rundiff.rerunScript("set -C; echo 1 > new/.tmpAb12Cd; echo 1 > old/.tmpAb12Cd");
        VERIFY_CONTAINS(outcome.standardError, "old/model.safetensors");
        QVERIFY(fs::exists(rundiff.directory / "new/.tmpAb12Cd"));
        QVERIFY(!fs::exists(rundiff.directory / "old/.tmpAb12Cd"));
    }

    void checkpointRenamedBySyscallIsAttributedToBaseline()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile("a.sh", "set -C; echo 1 > .tmpAb12Cd; LD_PRELOAD= mv .tmpAb12Cd model.safetensors");
        VERIFY_STATUS(rundiff({"record", "--", "sh", "a.sh"}), 0);
        const ProcessResult outcome = rundiff({"rerun", "a"});
        VERIFY_STATUS(outcome, 2);
        // Rejected before it starts, so no second run is stored.
        QCOMPARE(rundiff.runJson({"list"}).array().size(), 1);
        VERIFY_CONTAINS(outcome.standardError, "model.safetensors");
    }

    void rerunThatIgnoresRefusedWriteHasFailed()
    {
        const ImportedBaseline rundiff;
        rundiff.directory.writeFile("best", "old");
        const ProcessResult outcome = rundiff.rerunScript("cp a.sh best || true; cat best", {"--name", "b"});
        VERIFY_STATUS(outcome, 2);
        VERIFY_CONTAINS(outcome.standardError, "--overwrite");
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        QCOMPARE(rundiff.findListedRun("b")["status"], "failed");
    }

    void unprotectedProgramIsStartedOnlyWithOverwrite_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("container") << "bin/podman --log-level error run image";
        QTest::newRow("container behind a wrapper") << "timeout 60 bin/apptainer exec image.sif train";
        QTest::newRow("remote shell") << "bin/ssh node python3 train.py";
        QTest::newRow("statically linked") << "bin/static";
        QTest::newRow("statically linked in PATH") << "env PATH=bin static";
    }

    void unprotectedProgramIsStartedOnlyWithOverwrite()
    {
        QFETCH(const QString, command);
        const ImportedBaseline rundiff;
        for (const std::string name : {"podman", "apptainer", "ssh"}) {
            fs::permissions(
                rundiff.directory.writeFile("bin/" + name, "#!/bin/sh\n[ $1 = --version ] || touch started"),
                fs::perms::owner_all);
        }
        fs::copy_file(getProgramPath("../tests/cli/static_writer"), rundiff.directory / "bin/static");
        Argv arguments{"rerun", "version_0", "--"};
        std::ranges::transform(command.split(' '), std::back_inserter(arguments), &QString::toStdString);
        const std::string spawnScript =
            "python \"import subprocess; subprocess.run('" + command.toStdString() + "'.split())\"";
        const ProcessResult directOutcome = rundiff(arguments);
        VERIFY_STATUS(directOutcome, 2);
        // A command that is rejected during planning stores no run, and so no message id.
        VERIFY_CONTAINS(directOutcome.standardError, "was not started");
        for (const std::string& script : {command.toStdString() + " || true", spawnScript}) {
            VERIFY_STATUS(rundiff.rerunScript(script), 2);
            QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.unprotected_program"));
        }
        VERIFY_STATUS(rundiff.rerunScript("bin/podman --version; /sbin/ldconfig -p > /dev/null"), 0);
        QVERIFY(!fs::exists(rundiff.directory / "started"));
        VERIFY_STATUS(rundiff.rerunScript(command.toStdString(), {"--overwrite"}), 0);
        QVERIFY(fs::exists(rundiff.directory / "started"));
    }

    void databaseIsNotDeleted()
    {
        const ImportedBaseline rundiff;
        const fs::path database = rundiff.directory.writeFile("runs.db", "SQLite format 3 and its pages");
        VERIFY_STATUS(rundiff.rerunScript("rm runs.db"), 2);
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        QVERIFY(fs::exists(database));
    }

    void createdFilesStayWritableWithoutBirthTimes()
    {
        const ImportedBaseline rundiff;
        const fs::path oldFile = rundiff.directory.writeFile("old", "old");
        // With a start time in the future, no birth time shows a file to be new.
        const ProcessResult outcome =
            rundiff.rerunScript(R"sh(RUNDIFF_PROTECTION=9000000000000000000:${RUNDIFF_PROTECTION#*:} sh -ec '
            mkdir d; echo 1 > d/a; echo 2 > d/a; sed -i s/2/3/ d/a; mv d e; cp e/a result; rm -r e; echo new > old')sh");
        QCOMPARE(readFile(rundiff.directory / "result"), "3\n");
        QVERIFY2(!fs::exists(rundiff.directory / "e"), outcome.standardError.c_str());
        QCOMPARE(readFile(oldFile), "old");
    }

    void seedsOfOneRerunShareTheirFilesButLaterRerunDoesNot()
    {
        const ImportedBaseline rundiff;
        VERIFY_STATUS(rundiff.rerunScript("echo $$ > model", {"--seeds", "2"}), 0);
        const std::string model = readFile(rundiff.directory / "model");
        VERIFY_STATUS(rundiff.rerunScript("echo $$ > model"), 2);
        QCOMPARE(readFile(rundiff.directory / "model"), model);
    }

    void renamedLinkDoesNotExposeItsTargetToLaterSeeds()
    {
        const ImportedBaseline rundiff;
        const fs::path model = rundiff.directory.writeFile("old/model", "old");
        const ProcessResult outcome = rundiff.rerunScript(
            "if [ -e latest ]; then echo new > old/model; else ln -s old link; mv -T link latest; fi",
            {"--seeds", "2"});
        VERIFY_CONTAINS(outcome.standardError, "--overwrite");
        QVERIFY(hasMessage(loadNewestRunInfo(rundiff), "job.overwrite_blocked"));
        QCOMPARE(readFile(model), "old");
    }

    /// The process that writes a W&B run does not load the preloaded library.
    void logInWandbRunDirectoryBelongsToTheRun()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", R"sh(d=wandb/offline-run-20260101_120000-abc; mkdir -p $d/logs $d/files
            echo > $d/logs/debug.log; sleep 0.3
            LD_PRELOAD= sh -c "printf 'step,loss\n0,2\n1,1\n' > $d/files/metrics.csv")sh"),
                      0);
        QCOMPARE(findMetric(rundiff.findListedRun("a"), "loss")["count"].toInt(), 2);
    }

    void overwriteConfirmationCoversOnlyListedFiles()
    {
        const ScriptFixture rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", "echo old > listed"), 0);
        rundiff.directory.writeFile("unlisted", "old");
        rundiff.directory.writeFile("a.sh", "echo new > listed; echo new > unlisted");
        runProcess(getPythonPath(), {getSourcePath("tests/cli/scripts/terminal.py"),
                                     "cd " + rundiff.directory.getPath().string() + "; " +
                                         getProgramPath("rundiff").string() + " --workspace workspace rerun a",
                                     "Overwrite them?", "y"});
        QCOMPARE(readFile(rundiff.directory / "listed"), "new\n");
        QCOMPARE(readFile(rundiff.directory / "unlisted"), "old");
    }
};

QTEST_GUILESS_MAIN(ProtectionTest)
#include "protection_test.moc"

// Environment variables in run files and reports, and their restoration from the private directory in reruns.
#include "core/journal/writer.h"
#include "tests/cli/scriptfixture.h"

using namespace rundiff;
using namespace rundiff::test;

namespace fs = std::filesystem;

namespace {

constexpr const char* printLossesScript =
    R"sh(for i in 1 2 3 4 5 6 7 8; do echo "step $i loss 0.$((9 - i))"; done; )sh";

/// Has a separate digest key.
class IsolatedUser : public ScriptFixture {
public:
    IsolatedUser() { setVariables({}); }

    void setVariables(std::map<QString, QString> environment)
    {
        variables = std::move(environment);
        variables["XDG_STATE_HOME"] = (directory / "state").c_str();
    }

    fs::path getRunFile(const QString& name) const { return findListedRun(name)["file"].toString().toStdString(); }

    QJsonValue getSetting(const QString& name, const QString& key) const
    {
        return findListedRun(name)["settings"][key];
    }

    /// The `env.NAME` keys among all differences.
    QStringList listDifferingVariables(const std::string& a, const std::string& b) const
    {
        const QJsonDocument result = runJson({"compare", a, b});
        QStringList keys;
        for (const char* list : {"differences", "incidental_differences"}) {
            for (const QJsonValue difference : result[list].toArray()) {
                keys << difference["key"].toString();
            }
        }
        keys.sort();
        return result["verdict"].isString() ? keys.filter("env.") : QStringList{"no verdict"};
    }

    /// Everything that `list` and `compare` print or write, and both run files if `includesRunFiles`.
    std::string collectOutputs(bool includesRunFiles) const
    {
        std::string text;
        for (const Argv& arguments : {Argv{"list"},
                                      {"list", "--json"},
                                      {"export", "--all"},
                                      {"compare", "a", "b", "--json", "--report", "report.html"},
                                      {"compare", "a", "b", "--junit", "junit.xml", "--report", "report.md"}}) {
            const ProcessResult result = (*this)(arguments);
            text += result.standardOutput + result.standardError;
        }
        for (const char* name : {"report.html", "report.md", "junit.xml"}) {
            text += fs::file_size(directory / name) > 0 ? readFile(directory / name) : "";
        }
        return includesRunFiles ? text + readFile(getRunFile("a")) + readFile(getRunFile("b")) : text;
    }

    ProcessResult removeRedaction(const QString& name, int formatVersion, const std::string& jsonPatch) const
    {
        return runProcess(getPythonPath(), {getSourcePath("tests/cli/scripts/unredact.py"), getRunFile(name),
                                            std::to_string(formatVersion), jsonPatch});
    }
};

void writeJournal(const fs::path& directory, const Properties& settings)
{
    fs::create_directories(directory);
    journal::Writer writer;
    writer.open(journal::makeFilePath(directory, 0));
    writer.writeProperties(journal::Section::Settings, settings);
    writer.writeScalar("loss", 0, 0, 1);
    writer.writeEnd(RunStatus::Failed, "cannot reach me:sesame@proxy.example:3128");
}

} // namespace

class PrivacyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void outputsOmitPrivateValuesAndListDifferingKeys()
    {
        IsolatedUser rundiff;
        for (const QString side : {"a", "b"}) {
            rundiff.setVariables({{"CUSTOMER", "confidential-" + side},
                                  {"SITE", "confidential-site"},
                                  {"NCCL_TOKEN_FILE", "confidential-file"},
                                  {"HF_TOKEN_WRITE", "sesame-1" + side},
                                  {"SSHPASS", "sesame-2"},
                                  {"HTTPS_PROXY", "me:sesame-3@proxy"},
                                  {"OMP_NUM_THREADS", "7"}});
            VERIFY_STATUS(
                rundiff.recordScript(side.toStdString(), std::string(printLossesScript) + "echo $SSHPASS $HTTPS_PROXY"),
                0);
        }
        const std::string outputs = rundiff.collectOutputs(true);
        QVERIFY(outputs.find("confidential") == std::string::npos);
        QVERIFY(outputs.find("sesame") == std::string::npos);
        QCOMPARE(rundiff.findFileContaining("sesame"), "");
        QCOMPARE(rundiff.getSetting("a", "env.OMP_NUM_THREADS"), "7");
        QCOMPARE(rundiff.listDifferingVariables("a", "b"), (QStringList{"env.CUSTOMER", "env.HF_TOKEN_WRITE"}));
    }

    void privateDataIsOwnerOnlyAndMovesToTrashWithRun()
    {
        IsolatedUser rundiff;
        rundiff.setVariables({{"CUSTOMER", "confidential"}});
        VERIFY_STATUS(rundiff.recordScript("a", "echo \"<$CUSTOMER>\" >> seen"), 0);
        const std::string id = rundiff.findListedRun("a")["id"].toString().toStdString();
        const fs::path fileName = rundiff.getRunFile("a").filename();
        QCOMPARE(fs::path(rundiff.findFileContaining("confidential")).parent_path(),
                 rundiff.getWorkspacePath() / "private" / id);
        for (const fs::path& directory : {fs::path("private"), fs::path("jobs") / id}) {
            QCOMPARE(fs::status(rundiff.getWorkspacePath() / directory).permissions(), fs::perms::owner_all);
        }
        VERIFY_STATUS(rundiff({"delete", "a"}), 0);
        QVERIFY(!fs::exists(rundiff.getWorkspacePath() / "private" / id));

        rundiff.setVariables({});
        const fs::path deletedFile = rundiff.getWorkspacePath() / ".trash" / fileName;
        VERIFY_STATUS(rundiff({"import", deletedFile}), 0);
        VERIFY_STATUS(rundiff({"rerun", "a", "--trust", "--overwrite", "--name", "b"}), 0);
        QCOMPARE(readFile(rundiff.directory / "seen"), "<confidential>\n<confidential>\n");

        fs::last_write_time(deletedFile, fs::last_write_time(deletedFile) - std::chrono::weeks(2));
        VERIFY_STATUS(rundiff({"delete", "b"}), 0);
        QVERIFY(!fs::exists(rundiff.getWorkspacePath() / ".trash/private" / id));
    }

    void variableIsPublishedIfReadOrRequestedUnlessNameSuggestsSecret()
    {
        IsolatedUser rundiff;
        writeJournal(rundiff.directory / "journals",
                     {{"env_read.SCALE", true}, {"env_read.KEY_METRIC", true}, {"env_read.DB_PASSWORD_PROD", true}});
        rundiff.setVariables({{"SCALE", "1.5"}, {"KEY_METRIC", "confidential"}, {"DB_PASSWORD_PROD", "sesame"}});
        VERIFY_STATUS(rundiff({"record", "--name", "a", "--set", "env.NOTE=typed", "--", "sh", "-c",
                               "cp journals/rank0.journal $RUNDIFF_JOURNAL"}),
                      0);
        QCOMPARE(rundiff.getSetting("a", "env.SCALE"), "1.5");
        QCOMPARE(rundiff.getSetting("a", "env.NOTE"), "typed");
        VERIFY_STATUS(rundiff({"import", "journals"}), 0);
        const std::string listing = rundiff({"list", "--json"}).standardOutput;
        for (const char* text : {"env_read", "confidential", "sesame"}) {
            QVERIFY2(listing.find(text) == std::string::npos, text);
        }
        QVERIFY(readFile(rundiff.directory / "journals/rank0.journal").find("sesame") == std::string::npos);
    }

    void digestsWithDifferentKeysAreNotCompared()
    {
        IsolatedUser sender;
        sender.setVariables({{"SITE", "same"}, {"API_KEY", "same-key"}, {"GONE", "x"}, {"OMP_NUM_THREADS", "1"}});
        VERIFY_STATUS(sender.recordScript("a", std::string(printLossesScript) + "echo \"<$GONE>\""), 0);
        IsolatedUser recipient;
        recipient.setVariables({{"SITE", "same"}, {"API_KEY", "same-key"}, {"OMP_NUM_THREADS", "2"}});
        VERIFY_STATUS(recipient.recordScript("b", printLossesScript), 0);
        fs::copy(sender.getRunFile("a"), recipient.getWorkspacePath());
        QVERIFY(recipient.getSetting("a", "env.SITE") != recipient.getSetting("b", "env.SITE"));
        QCOMPARE(recipient.listDifferingVariables("a", "b"), (QStringList{"env.GONE", "env.OMP_NUM_THREADS"}));

        recipient.variables["GONE"] = "present";
        const ProcessResult rerun = recipient({"rerun", "a", "--trust"});
        VERIFY_CONTAINS(rerun.standardError, "current values");
        VERIFY_CONTAINS(rerun.standardError, "<present>");
    }

    void bisectionAppliesPrivateValuesAndRevealsOnlyCause()
    {
        IsolatedUser rundiff;
        rundiff.directory.writeFile("s.sh", R"(for i in $(seq 0 59); do
            echo "step $i loss: $((1000 - i + (i >= 30) * JUMP)).5000"; done)");
        for (const auto& [name, jump] : {std::pair("a", "0"), {"b", "900"}}) {
            rundiff.setVariables({{"CUSTOMER", QString("confidential-") + name}, {"JUMP", jump}});
            VERIFY_STATUS(rundiff({"record", "--name", name, "--", "sh", "s.sh"}), 0);
        }
        rundiff.setVariables({});
        const ProcessResult result = rundiff({"bisect", "a", "b", "--json"});
        const QJsonDocument bisection = QJsonDocument::fromJson(result.standardOutput.c_str());
        QCOMPARE(bisection["culprits"].toArray().size(), 1);
        QCOMPARE(bisection["culprits"][0]["key"], "env.JUMP");
        VERIFY_CONTAINS(bisection["summary"].toString().toStdString(), "env.JUMP=900");
        QVERIFY((result.standardOutput + rundiff({"list", "--json"}).standardOutput).find("confidential") ==
                std::string::npos);
    }

    void unredactedRunFileIsMaskedWhenShown_data()
    {
        QTest::addColumn<int>("formatVersion");
        QTest::newRow("1") << 1;
        QTest::newRow("2") << 2;
    }

    void unredactedRunFileIsMaskedWhenShown()
    {
        QFETCH(const int, formatVersion);
        IsolatedUser rundiff;
        rundiff.setVariables({{"SITE", "confidential"}, {"HF_TOKEN_WRITE", "sesame-1"}, {"DB_PASSWORD", "sesame-2"}});
        VERIFY_STATUS(rundiff.recordScript("a", printLossesScript), 0);
        VERIFY_STATUS(rundiff.recordScript("b", printLossesScript), 0);
        VERIFY_STATUS(rundiff.removeRedaction("a", formatVersion, R"({"failure": "rejected sesame-1",
            "warnings": ["retrying me:sesame-3@proxy.example"],
            "settings": {"env.SITE": "confidential", "env.HF_TOKEN_WRITE": "sesame-1", "env.DB_PASSWORD": "***",
                         "env.CUSTOMER": "confidential-too", "db.password_prod": "sesame-4"},
            "command": {"words": ["sh", "a.sh", "--api-key-old", "sesame-5"], "output": "SSHPASS=sesame-6"}})"),
                      0);
        const std::string outputs = rundiff.collectOutputs(false);
        VERIFY_CONTAINS(outputs, "--api-key-old");
        QVERIFY(outputs.find("confidential") == std::string::npos);
        QVERIFY(outputs.find("sesame") == std::string::npos);
        QCOMPARE(rundiff.listDifferingVariables("a", "b"), QStringList{"env.CUSTOMER"});

        const IsolatedUser copy;
        VERIFY_STATUS(copy({"import", rundiff.getRunFile("a")}), 0);
        QCOMPARE(copy.findFileContaining("sesame"), "");
        QVERIFY(readFile(copy.getRunFile("a")).find("confidential") == std::string::npos);
    }

    void unredactedRunRerunsWithItsVariablesAndConsent()
    {
        IsolatedUser rundiff;
        rundiff.setVariables({{"SITE", "confidential"}});
        VERIFY_STATUS(rundiff.recordScript("a", "echo \"<$SITE>\""), 0);
        QJsonObject settings = rundiff.findListedRun("a")["settings"].toObject();
        const QJsonObject values =
            QJsonDocument::fromJson(readFile(rundiff.getWorkspacePath() / "private" /
                                             rundiff.findListedRun("a")["id"].toString().toStdString() /
                                             "variables.json")
                                        .c_str())
                .object();
        for (const QString& assignment : values.keys()) {
            settings[assignment.section('=', 0, 0)] = values[assignment];
        }
        const QJsonDocument patch(QJsonObject{{"settings", settings}});
        VERIFY_STATUS(rundiff.removeRedaction("a", 2, patch.toJson().toStdString()), 0);
        fs::remove_all(rundiff.getWorkspacePath() / "private");
        rundiff.setVariables({});
        VERIFY_CONTAINS(rundiff({"rerun", "a"}).standardError, "<confidential>");
    }

    void secretInOldRerunNameIsMasked()
    {
        const IsolatedUser rundiff;
        VERIFY_STATUS(rundiff.recordScript("a", printLossesScript), 0);
        fs::rename(rundiff.getRunFile("a"),
                   rundiff.getWorkspacePath() / "a,env.HF_TOKEN_WRITE=sesame.0123456789abcdef.h5");
        VERIFY_CONTAINS(rundiff({"list"}).standardOutput, "a,env.HF_TOKEN_WRITE=*** ");
        VERIFY_STATUS(rundiff({"export", "a,env.HF_TOKEN_WRITE=***"}), 0);
    }
};

QTEST_GUILESS_MAIN(PrivacyTest)
#include "privacy_test.moc"

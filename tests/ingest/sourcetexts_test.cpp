// Source texts and other text records, from a journal directory to the workspace.
#include "core/compare/compare.h"
#include "core/ingest/importjob.h"
#include "core/journal/writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/tracetexts.h"

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

using SourceTexts = std::map<std::string, std::string>;

constexpr const char* forwardSource = "def forward(self, x):\n    token = self.embed(x)\n    return token * 0.125\n";

std::vector<std::string> listTexts(const Trace& trace)
{
    std::vector<std::string> texts;
    for (const ScalarRecord& record : trace.scalarRecords) {
        if (isTextRole(trace.sites[record.siteIndex].site.role)) {
            texts.emplace_back(trace.getText(record));
        }
    }
    return texts;
}

} // namespace

class SourceTextsTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;

    Workspace getWorkspace() const { return Workspace(*m_directory / "workspace"); }

    /// Writes a journal of one step, whose module `fc` has the given texts, and imports it.
    RunEntry importJournal(const std::vector<std::tuple<TensorRole, std::string, std::string>>& texts) const
    {
        fs::create_directories(*m_directory / "job");
        fs::remove(journal::makeFilePath(*m_directory / "job", 0));
        journal::Writer writer(journal::makeFilePath(*m_directory / "job", 0));
        writer.writeRankCount(1);
        writer.writeScalar("loss", 0, 1, 0.5);
        std::vector<ScalarRecord> records;
        for (const auto& [role, slot, text] : texts) {
            const auto siteIndex = static_cast<std::uint32_t>(records.size());
            writer.writeSite(siteIndex, {{Phase::Forward, role, "fc", slot}, "Linear"});
            records.push_back({0, writer.writeText(text), siteIndex});
        }
        writer.writeStep(0, {}, {}, records);
        writer.writeEnd(RunStatus::Finished);
        return importPaths(getWorkspace(), {*m_directory / "job"}).runs.at(0);
    }

    RunEntry importSource(const std::string& source) const
    {
        m_directory->writeFile("job/sources/ab12", source);
        return importJournal({{TensorRole::Code, "forward", "model.py:7 ab12"}});
    }

private Q_SLOTS:
    void init() { m_directory.emplace(); }

    void importedTextIsStoredOnlyInPrivateDirectory()
    {
        const RunEntry entry = importSource(forwardSource);
        QCOMPARE(Workspace::loadRun(entry).info.sourceTexts, (SourceTexts{{"ab12", forwardSource}}));
        QVERIFY(Workspace::loadInfo(entry).sourceTexts.empty());
        QVERIFY(readFile(entry.file).find("0.125") == std::string::npos);
        const fs::path file = *m_directory / "workspace/private" / entry.id / "sources.json";
        QCOMPARE(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        QCOMPARE(fs::status(file.parent_path()).permissions(), fs::perms::owner_all);
    }

    void sourceThatResemblesLogIsNoRun()
    {
        std::string source;
        for (int step = 0; step < 30; ++step) {
            source += std::format("step {} loss {}\n", step, 1.0 / (step + 3));
        }
        importSource(source);
        QCOMPARE(getWorkspace().listEntries().size(), 1);
    }

    void reimportAddsNewText()
    {
        importSource(forwardSource);
        m_directory->writeFile("job/sources/cd34", "def step(self): pass");
        const RunEntry entry = importJournal(
            {{TensorRole::Code, "forward", "model.py:7 ab12"}, {TensorRole::Code, "step", "model.py:20 cd34"}});
        QCOMPARE(Workspace::loadRun(entry).info.sourceTexts,
                 (SourceTexts{{"ab12", forwardSource}, {"cd34", "def step(self): pass"}}));
    }

    void textsFollowRunIntoTrashAndBack()
    {
        const RunEntry entry = importSource(forwardSource);
        getWorkspace().removeRun(entry.id);
        QVERIFY(!fs::exists(*m_directory / "workspace/private" / entry.id));
        getWorkspace().restoreRun(entry.id);
        QCOMPARE(Workspace::loadRun(getWorkspace().renameRun(entry.id, "renamed")).info.sourceTexts.size(), 1);
    }

    void corruptPrivateFileIsSkipped()
    {
        const RunEntry entry = importSource(forwardSource);
        m_directory->writeFile(fs::path("workspace/private") / entry.id / "sources.json", "{\"ab12\": ");
        const Run run = Workspace::loadRun(entry);
        QVERIFY(run.trace && run.info.sourceTexts.empty());
    }

    void invalidReferenceAndLinkAreNotRead()
    {
        m_directory->writeFile("job/sources/ab12", forwardSource);
        fs::create_symlink(m_directory->writeFile("notes", "private"), *m_directory / "job/sources/cd34");
        const RunEntry entry = importJournal({{TensorRole::Code, "forward", "model.py:7 ../../notes"},
                                              {TensorRole::Code, "helper", "model.py:9 cd34"},
                                              {TensorRole::Code, "step", "model.py:9 ef56"}});
        QVERIFY(Workspace::loadRun(entry).info.sourceTexts.empty());
    }

    void secretsInSourceAreMaskedAndLinesKeepTheirNumbers()
    {
        const std::string keyLine(64, 'Q');
        const RunEntry entry =
            importSource("login(password=\"hunter2hunter2\")\nKEY = '''-----BEGIN PRIVATE KEY-----\n" + keyLine +
                         "\n-----END PRIVATE KEY-----'''\n"
                         "See (https://user:s3cr3tvalue@example.com/data)\nlast = 1\n");
        const std::string text = Workspace::loadRun(entry).info.sourceTexts.at("ab12");
        for (const std::string secret : {"hunter2", "QQQQ", "s3cr3tvalue"}) {
            QVERIFY2(text.find(secret) == std::string::npos, text.c_str());
        }
        QCOMPARE(QString::fromStdString(text).split('\n').indexOf("last = 1"), 5);
    }

    void secretAttributeIsMaskedInRunFile()
    {
        const RunEntry entry = importJournal({{TensorRole::Attribute, "config.api_key", "'hunter2hunter2'"},
                                              {TensorRole::Attribute, "padding_mode", "'zeros'"},
                                              {TensorRole::Attribute, "config.pad_token_id", "128001"}});
        QCOMPARE(listTexts(*Workspace::loadRun(entry).trace), (std::vector<std::string>{"'***'", "'zeros'", "128001"}));
        QVERIFY(readFile(entry.file).find("hunter2") == std::string::npos);
    }

    void textsOfEveryRoleRoundTripAndCompareWithFormat2()
    {
        const Run oldRun = Workspace::loadRun({.name = "old", .file = getSourcePath("tests/store/format2.h5")});
        QVERIFY(oldRun.trace->texts.empty());
        Run run = oldRun;
        run.info.id = Workspace::generateId();
        run.info.name = "new";
        for (const TensorRole role : {TensorRole::Attribute, TensorRole::Argument, TensorRole::Code,
                                      TensorRole::Precision, TensorRole::Structure, TensorRole::OpaqueRegion}) {
            addText(run, {Phase::Forward, role, "fc", "slot"}, std::format("'损失\"\n{}'", static_cast<int>(role)), 1);
        }
        const Run loadedRun = Workspace::loadRun(getWorkspace().saveRun(run));
        QCOMPARE(listTexts(*loadedRun.trace), listTexts(*run.trace));
        QVERIFY(std::ranges::equal(loadedRun.trace->sites, run.trace->sites, {}, &SiteInfo::site, &SiteInfo::site));
        for (const Comparison& comparison : {compareRuns(oldRun, loadedRun), compareRuns(loadedRun, oldRun)}) {
            QCOMPARE(comparison.basis, Basis::Trace);
            QCOMPARE(comparison.comparedVerdict, Verdict::Identical);
        }
    }
};

QTEST_GUILESS_MAIN(SourceTextsTest)
#include "sourcetexts_test.moc"

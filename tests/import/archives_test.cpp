#include "tests/import/eventwriter.h"
#include "tests/import/importhelpers.h"

#include <archive.h>
#include <archive_entry.h>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

using ArchiveEntries = std::vector<std::pair<std::string, std::string>>;

/// The extension of `file` selects the archive format.
fs::path writeArchive(const fs::path& file, const ArchiveEntries& entries)
{
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
    if (archive_write_set_format_filter_by_ext(writer.get(), file.c_str()) != ARCHIVE_OK) {
        throw std::logic_error("unknown archive format");
    }
    archive_write_open_filename(writer.get(), file.c_str());
    for (const auto& [name, bytes] : entries) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_size(entry.get(), std::ssize(bytes));
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), bytes.data(), bytes.size());
    }
    return file;
}

void compressWithGzip(const fs::path& file)
{
    QCOMPARE(runProcess("gzip", {file}).exitStatus, 0);
}

} // namespace

class ArchivesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void archiveIsImportedLikeDirectory()
    {
        const TemporaryDirectory directory;
        for (const char* name : {"a.zip", "a.tar", "a.tar.gz", "a.tgz", "a.tar.bz2", "a.tar.xz"}) {
            const fs::path file =
                writeArchive(directory / name, {{"logs/a/events.out.tfevents.1", events::encodeLosses(0, 2)},
                                                {"logs/a/hparams.yaml", "lr: 2"},
                                                {"__MACOSX/logs/b/metrics.csv", "junk"},
                                                {"logs/b/metrics.csv", "step,loss\n0,5\nx,1\n"}});
            QCOMPARE(formatImportedRuns(file), "[logs/a]\nloss 0=0 1=1\n[logs/b]\nloss 0=5\n! import.corrupt_file\n");
            const Message warning = readAllRuns({file}).at("logs/b").info.warnings.at(0);
            const std::string entryPath = file / "logs/b/metrics.csv";
            QCOMPARE(getArgumentTexts(warning), (std::vector<std::string>{entryPath, "14"}));
            VERIFY_CONTAINS(warning.text, entryPath);
            QCOMPARE(formatProperties(readSingleRun(file).info.settings), "lr=2 ");
            QCOMPARE(findRuns({file}).runs.at(0).getSignature(), findRuns({file}).runs.at(0).getSignature());
        }
        VERIFY_HAS_MESSAGE(findRuns({directory.getPath()}).emptyReasons, "import.hint_name_archive");
    }

    void compressedLogsInDirectoryAreImported()
    {
        const TemporaryDirectory directory;
        compressWithGzip(directory.writeFile("a/events.out.tfevents.1", events::encodeLosses(0, 2)));
        compressWithGzip(directory.writeFile("b/history.csv", "epoch,loss\n0,5\n"));
        compressWithGzip(directory.writeFile("c/adam.log", "step 0 loss 3\nstep 1 loss 2\n"));
        QCOMPARE(formatImportedRuns(directory.getPath()), "[a]\nloss 0=0 1=1\n[b]\nloss 0=5\n[c/adam]\nloss 0=3 1=2\n");
    }

    void extractionStaysInTemporaryDirectoryAndCleansUp()
    {
        const TemporaryDirectory directory;
        const TemporaryDirectory extractionDirectory;
        const fs::path file =
            writeArchive(directory / "a.tar", {{"../../escaped/metrics.csv", "step,loss\n0,1\n"},
                                               {directory / "absolute/metrics.csv", "step,loss\n0,2\n"}});
        qputenv("TMPDIR", extractionDirectory.getPath().c_str());
        const std::size_t runCount = readAllRuns({file}).size();
        qunsetenv("TMPDIR");
        QCOMPARE(runCount, 1);
        QVERIFY(fs::is_empty(extractionDirectory.getPath()));
        QVERIFY(!fs::exists(directory / "absolute"));
    }

    void truncatedArchiveYieldsCompleteEntries()
    {
        const TemporaryDirectory directory;
        const fs::path file =
            writeArchive(directory / "a.tar", {{"a/metrics.csv", "step,loss\n0,1\n"},
                                               {"b/events.out.tfevents.1", events::encodeLosses(0, 9000)}});
        fs::resize_file(file, fs::file_size(file) / 2);
        const DiscoveryResult discovery = findRuns({file, directory.writeFile("b.zip", "no archive")});
        QCOMPARE(formatSeries(readLastRun(discovery.runs.at(0)).run), "loss 0=1\n");
        QCOMPARE(discovery.warnings.at(0).id, "import.corrupt_archive");
        QCOMPARE(discovery.warnings.at(0).arguments.at(0).text, file.string());
        QCOMPARE(discovery.emptyReasons.at(1).id, "import.corrupt_archive");
    }

    void excessiveCompressionRatioIsRejected()
    {
        const TemporaryDirectory directory;
        const DiscoveryResult discovery =
            findRuns({writeArchive(directory / "a.zip", {{"metrics.csv", std::string(130 << 20, '\n')}})});
        QCOMPARE(formatMessageFields(discovery.emptyReasons.at(0)), "import.archive_too_large(128)\n");
    }
};

QTEST_GUILESS_MAIN(ArchivesTest)
#include "archives_test.moc"

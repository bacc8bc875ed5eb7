// Reads Trackio's SQLite file, which holds the runs of a project with one JSON row per log() call.
#include "core/base/message.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonrows.h"
#include "core/import/formats/trackers/stepmetrics.h"
#include "core/import/io/sqlitedatabase.h"
#include "core/import/io/textdecoder.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/yamlsettings.h"

#include <deque>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

class TrackioReader final : public LogReader, private JsonVisitor {
public:
    explicit TrackioReader(fs::path file) : m_file(std::move(file)), m_walker(m_file) {}

    void readNewData(const ReadContext& context) override
    {
        SqliteDatabase database(m_file);
        // The table is append-only unless a run was deleted, which requires a full reread.
        if (m_rowCount > 0 && database.queryInteger("SELECT count(*) FROM metrics WHERE id <= " +
                                                    std::to_string(m_lastId)) != m_rowCount) {
            m_runs.clear();
            m_runsById.clear();
            m_lastId = m_rowCount = 0;
        }
        // Early Trackio versions identify a run by its name.
        const auto getIdColumn = [&](const char* table) -> std::string {
            return database.hasColumn(table, "run_id") ? "run_id" : "run_name";
        };
        database.forEachRow("SELECT id, " + getIdColumn("metrics") +
                                ", run_name, timestamp, step, metrics FROM metrics " + "WHERE id > " +
                                std::to_string(m_lastId) + " ORDER BY id",
                            [&](const SqliteRow& row) { return addRow(row), !context.stopToken.stop_requested(); });
        if (database.hasColumn("configs", "config")) {
            database.forEachRow("SELECT " + getIdColumn("configs") + ", config FROM configs",
                                [&](const SqliteRow& row) { return setConfig(row.getText(0), row.getText(1)), true; });
        }
    }

    ParsedLog takeResult(bool keepState) override
    {
        ParsedLog project;
        for (TrackedRun& run : m_runs) {
            project.additionalRuns.push_back(interpretHistory(run.rows.table.takeCells(keepState), {}));
            project.additionalRuns.back().info = run.info;
        }
        if (m_invalidRowId) {
            project.info.warnings.push_back(
                defineMessage("import.trackio_invalid_json",
                              "%1 has rows with invalid JSON metrics, which were skipped. The first is row %2.")
                    .arg(m_file, *m_invalidRowId));
        }
        return project;
    }

private:
    struct TrackedRun {
        RunInfo info;
        JsonRows rows;
    };

    void visitValue(JsonPath path, std::string_view text) override { m_currentRun->rows.addValue(path, text); }

    void addRow(const SqliteRow& row)
    {
        enum { Id, RunId, RunName, Timestamp, Step, Metrics };
        m_lastId = row.getInteger(Id);
        ++m_rowCount;
        auto it = m_runsById.find(row.getText(RunId));
        if (it == m_runsById.end()) {
            checkRunCount(m_file, m_runs.size() + 1);
            m_runs.push_back({{.id = std::string(row.getText(RunId)), .name = decodeText(row.getText(RunName))},
                              JsonRows(m_file, historyDialect)});
            it = m_runsById.emplace(m_runs.back().info.id, &m_runs.back()).first;
        }
        m_currentRun = it->second;
        JsonRows& rows = m_currentRun->rows;
        if (!m_walker.walkText(row.getText(Metrics), *this)) {
            m_invalidRowId = m_invalidRowId.value_or(m_lastId);
            rows.discardRow();
            return;
        }
        const std::string step = std::to_string(row.getInteger(Step));
        rows.addValue({&trackerStepKey, 1}, step);
        rows.addValue({&trackerTimeKey, 1}, row.getText(Timestamp));
        rows.endRow(0);
    }

    void setConfig(std::string_view runId, std::string_view json)
    {
        if (const auto it = m_runsById.find(runId); it != m_runsById.end()) {
            Properties& settings = it->second->info.settings;
            addJsonSettings(settings, "", decodeText(json));
            // Remove Trackio's internal keys: user name, creation time and group.
            std::erase_if(settings,
                          [](const auto& setting) { return setting.first.empty() || setting.first[0] == '_'; });
        }
    }

    fs::path m_file;
    JsonWalker m_walker;
    std::deque<TrackedRun> m_runs;
    NameMap<TrackedRun*> m_runsById;
    TrackedRun* m_currentRun = nullptr;
    std::int64_t m_lastId = 0;
    std::int64_t m_rowCount = 0;
    std::optional<std::int64_t> m_invalidRowId;
};

bool isTrackioDatabase(const fs::path& file)
{
    return hasSqliteSchema(file, "idx_metrics_run_step");
}

} // namespace

const Format formats::trackio{isTrackioDatabase, readIncrementally<TrackioReader>, getUncompressedStem, true};

} // namespace rundiff

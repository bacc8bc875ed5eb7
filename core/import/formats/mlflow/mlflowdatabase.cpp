// Reads MLflow's SQLite store, which holds many runs.
#include "core/import/columnutils.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/table/tablecells.h"
#include "core/import/io/sqlitedatabase.h"
#include "core/import/io/textdecoder.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/trackerstatus.h"
#include "core/import/metadata/yamlsettings.h"

#include <cfloat>
#include <cmath>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

class MlflowDatabaseReader final : public LogReader {
public:
    explicit MlflowDatabaseReader(fs::path file) : m_file(std::move(file)) {}

    void readNewData(const ReadContext& context) override
    {
        SqliteDatabase database(m_file);
        // The table is append-only unless runs were purged, which requires a full reread.
        if (database.queryInteger("SELECT timestamp FROM metrics WHERE rowid = " + std::to_string(m_lastRow)) !=
            m_lastTime) {
            m_points.clear();
            m_lastRow = 0;
            m_lastTime = 0;
        }
        const bool hasNanColumn = database.hasColumn("metrics", "is_nan");
        database.forEachRow("SELECT rowid, run_uuid, key, timestamp, step, value, " +
                                std::string(hasNanColumn ? "is_nan" : "0") + " FROM metrics WHERE rowid > " +
                                std::to_string(m_lastRow),
                            [&](const SqliteRow& row) { return addPoint(row), !context.stopToken.stop_requested(); });
        m_runs.clear();
        database.forEachRow(
            "SELECT run_uuid, coalesce(nullif(name, ''), (SELECT value FROM tags WHERE key = "
            "'mlflow.runName' AND tags.run_uuid = runs.run_uuid), substr(run_uuid, 1, 8)), status FROM runs "
            "WHERE lifecycle_stage IS NOT 'deleted' ORDER BY start_time",
            [&](const SqliteRow& row) {
                m_runs.push_back({.id = std::string(row.getText(0)), .name = decodeText(row.getText(1))});
                applyTrackerStatus(m_runs.back(), row.getText(2));
                return true;
            });
        m_settings.clear();
        database.forEachRow("SELECT run_uuid, key, value FROM params", [&](const SqliteRow& row) {
            m_settings[std::string(row.getText(0))][decodeText(row.getText(1))] =
                parsePythonValue(decodeText(row.getText(2)));
            return true;
        });
    }

    ParsedLog takeResult(bool keepState) override
    {
        ParsedLog store;
        for (const RunInfo& info : m_runs) {
            ParsedLog& run = store.additionalRuns.emplace_back(info);
            run.info.settings = m_settings[info.id];
            for (auto& [name, points] : m_points[info.id]) {
                run.columns[decodeText(name)].points = copyOrMove(points, keepState);
            }
            orderMlflowPoints(run.columns);
        }
        return store;
    }

private:
    void addPoint(const SqliteRow& row)
    {
        enum { Row, RunId, Key, Time, Step, Number, IsNan };
        m_lastRow = row.getInteger(Row);
        m_lastTime = row.getInteger(Time);
        const auto findOrInsert = [](auto& map, std::string_view key) -> auto& {
            const auto it = map.find(key);
            return it == map.end() ? map[std::string(key)] : it->second;
        };
        NameMap<Points>& metrics = findOrInsert(m_points, row.getText(RunId));
        const std::string_view key = row.getText(Key);
        checkMetricLimits(m_file, metrics.size(), key);
        // SQL has no infinity, so MLflow stores DBL_MAX.
        const double storedValue = row.getNumber(Number);
        const double value = row.getInteger(IsNan) != 0         ? std::nan("")
                             : std::abs(storedValue) == DBL_MAX ? storedValue * HUGE_VAL
                                                                : storedValue;
        findOrInsert(metrics, key).append(row.getInteger(Step), static_cast<double>(m_lastTime) / 1000, value);
    }

    fs::path m_file;
    std::vector<RunInfo> m_runs;
    std::map<std::string, Properties> m_settings;
    NameMap<NameMap<Points>> m_points;
    std::int64_t m_lastRow = 0;
    std::int64_t m_lastTime = 0;
};

bool isMlflowDatabase(const fs::path& file)
{
    return hasSqliteSchema(file, "run_uuid");
}

} // namespace

const Format formats::mlflowDatabase{isMlflowDatabase, readIncrementally<MlflowDatabaseReader>, getUncompressedStem,
                                     true};

} // namespace rundiff

// W&B's run-ID.wandb: history, config and environment. The field numbers are those of wandb_internal.proto.
#include "core/base/error.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonrows.h"
#include "core/import/formats/trackers/stepmetrics.h"
#include "core/import/formats/wandb/wandbrecords.h"
#include "core/import/io/protowire.h"
#include "core/import/io/textdecoder.h"
#include "core/import/io/textfile.h"
#include "core/import/metadata/trackerstatus.h"
#include "core/import/metadata/yamlsettings.h"

#include <deque>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

enum WandbRecordField {
    HistoryField = 2,
    ConfigField = 5,
    MetricDefinitionField = 12,
    RunStartField = 17,
    RunExitField = 18,
    EnvironmentField = 26
};
constexpr int displayNameField = 8;

/// A key and JSON value in a history or config record.
struct WandbItem {
    std::vector<std::string_view> keys;
    std::string_view json;

    void decode(std::string_view message)
    {
        constexpr int jsonField = 16;
        keys.clear();
        json = {};
        for (proto::FieldReader fields(message); fields.readNextField();) {
            if (fields.getKey() == proto::makeBytesKey(jsonField)) {
                json = fields.getContent();
            } else if ((fields.getKey() == proto::makeBytesKey(1) || fields.getKey() == proto::makeBytesKey(2)) &&
                       !fields.getContent().empty()) {
                keys.push_back(fields.getContent());
            }
        }
    }
};

class WandbReader final : public LogReader, private JsonVisitor {
public:
    explicit WandbReader(const fs::path& file)
        : m_file(file), m_records(file), m_walker(file), m_rows(file, historyDialect)
    {
    }

    void readNewData(const ReadContext& context) override
    {
        m_records.readRecords(context, [&](std::string_view record) { parseRecord(record); });
    }

    ParsedLog takeResult(bool keepState) override
    {
        ParsedLog parsedLog = interpretHistory(m_rows.table.takeCells(keepState), m_stepMetrics);
        parsedLog.info = m_info;
        for (auto& [name, column] : std::exchange(parsedLog.columns, {})) {
            parsedLog.columns[decodeText(name)] = std::move(column);
        }
        m_records.errors.appendWarnings(m_file, parsedLog.info.warnings);
        return parsedLog;
    }

private:
    void parseRecord(std::string_view record)
    {
        constexpr int runConfigField = 4;
        for (proto::FieldReader fields(record); fields.readNextField();) {
            if (fields.getKey() == proto::makeBytesKey(HistoryField)) {
                parseHistory(fields.getContent());
            } else if (fields.getKey() == proto::makeBytesKey(MetricDefinitionField)) {
                defineMetric(fields.getContent());
            } else if (fields.getKey() == proto::makeBytesKey(ConfigField)) {
                parseConfig(fields.getContent());
            } else if (fields.getKey() == proto::makeBytesKey(RunStartField)) {
                parseConfig(proto::findField(fields.getContent(), runConfigField));
            } else if (fields.getKey() == proto::makeBytesKey(EnvironmentField)) {
                parseEnvironmentRecord(fields.getContent());
            } else if (fields.getKey() == proto::makeBytesKey(RunExitField)) {
                parseExitRecord(fields.getContent());
            }
        }
    }

    void parseExitRecord(std::string_view exitRecord)
    {
        constexpr int exitCodeField = 1;
        for (proto::FieldReader fields(exitRecord); fields.readNextField();) {
            if (fields.getKey() == proto::makeVarintKey(exitCodeField)) {
                applyExitCode(m_info, static_cast<std::int32_t>(fields.getVarint()));
            }
        }
    }

    void defineMetric(std::string_view definition)
    {
        enum { Name = 1, Glob = 2, StepMetric = 4 };
        const auto readName = [&](int field) {
            // W&B escapes dots that are not nesting separators.
            std::string name(proto::findField(definition, field));
            std::erase(name, '\\');
            return name;
        };
        const std::string pattern = readName(Name) + readName(Glob);
        if (std::string stepMetric = readName(StepMetric); !stepMetric.empty()) {
            m_stepMetrics.defineStepMetric(pattern, std::move(stepMetric));
        }
    }

    void parseHistory(std::string_view history)
    {
        bool hasStep = false;
        m_texts.clear();
        for (proto::FieldReader fields(history); fields.readNextField();) {
            if (fields.getKey() != proto::makeBytesKey(1)) {
                continue;
            }
            m_item.decode(fields.getContent());
            hasStep |= m_item.keys.size() == 1 && m_item.keys.front() == trackerStepKey;
            if (m_item.json.starts_with('{')) {
                m_walker.walkText(m_item.json, *this);
            } else {
                addValue(m_item.keys, m_item.json);
            }
        }
        if (proto::FieldReader step(proto::findField(history, 2)); !hasStep) {
            addValue({&trackerStepKey, 1},
                     m_texts.emplace_back(std::to_string(step.readNextField() ? step.getVarint() : 0)));
        }
        m_rows.endRow(0);
    }

    /// Older clients write a nested dictionary as one item.
    void visitValue(JsonPath path, std::string_view text) override
    {
        std::vector<std::string_view> keys = m_item.keys;
        keys.insert(keys.end(), path.begin(), path.end());
        addValue(keys, m_texts.emplace_back(text));
    }

    void addValue(JsonPath path, std::string_view text)
    {
        // Strings are skipped, except for the "_type" of media objects and quoted non-finite numbers.
        if (!text.starts_with('"') || (path.size() > 1 && path.back() == "_type")) {
            m_rows.addValue(path, text.starts_with('[') ? "" : text);
        } else if (isOneOf(text, {"\"NaN\"", "\"Infinity\"", "\"-Infinity\""})) {
            m_rows.addValue(path, text.substr(1, text.size() - 2));
        }
    }

    void parseConfig(std::string_view config)
    {
        std::string key;
        for (proto::FieldReader fields(config); fields.readNextField();) {
            if (fields.getKey() == proto::makeBytesKey(1)) {
                m_item.decode(fields.getContent());
                joinKeys(m_item.keys, key);
                if (!key.empty() && !key.starts_with("_wandb")) {
                    addJsonSettings(m_info.settings, decodeText(key), decodeText(m_item.json));
                }
            }
        }
    }

    void parseEnvironmentRecord(std::string_view environment)
    {
        constexpr std::array<std::pair<int, const char*>, 3> textFields{{{1, "os"}, {18, "gpu"}, {25, "cuda"}}};
        constexpr std::array<std::pair<int, const char*>, 2> countFields{{{16, "cpu_count"}, {19, "gpu_count"}}};
        for (proto::FieldReader fields(environment); fields.readNextField();) {
            for (const auto& [field, key] : textFields) {
                if (fields.getKey() == proto::makeBytesKey(field)) {
                    m_info.hardware[key] = decodeText(fields.getContent());
                }
            }
            for (const auto& [field, key] : countFields) {
                if (fields.getKey() == proto::makeVarintKey(field)) {
                    m_info.hardware[key] = static_cast<std::int64_t>(fields.getVarint());
                }
            }
            if (fields.getKey() == proto::makeBytesKey(2)) {
                m_info.packages["python"] = decodeText(fields.getContent().substr(fields.getContent().rfind(' ') + 1));
            }
        }
    }

    fs::path m_file;
    WandbRecordReader m_records;
    JsonWalker m_walker;
    JsonRows m_rows;
    StepMetrics m_stepMetrics;
    WandbItem m_item;
    std::deque<std::string> m_texts;
    RunInfo m_info;
};

bool isWandbRunFile(const fs::path& file)
{
    return getExtension(file) == ".wandb";
}

} // namespace

std::string readWandbDisplayName(const fs::path& file)
{
    constexpr std::uint64_t maxScanBytes = 1 << 16;
    std::string name;
    const auto extractName = [&](std::string_view record) {
        const std::string_view displayName =
            proto::findField(proto::findField(record, RunStartField), displayNameField);
        name = displayName.empty() ? name : decodeText(displayName);
    };
    try {
        WandbRecordReader(file).readRecords({}, extractName, maxScanBytes);
    } catch (const Error&) {
        // The error is reported when the run is read.
        name.clear();
    }
    return name;
}

const Format formats::wandb{isWandbRunFile, readIncrementally<WandbReader>, getUncompressedStem};

} // namespace rundiff

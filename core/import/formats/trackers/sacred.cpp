// Sacred's file observer. metrics.json has parallel lists "steps", "timestamps" and "values" for each metric. PyMARL
// and its descendants write info.json, with the lists NAME and NAME_T.
#include "core/base/message.h"
#include "core/import/columnutils.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonrows.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"

#include <re2/re2.h>

#include <cmath>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sacredStepsSuffix = "_T";

bool isSacredInfoFile(const fs::path& file)
{
    return getUncompressedName(file) == "info.json";
}

struct SacredNumberList {
    /// A non-numeric element is stored as NaN and listed in `invalidIndices`.
    std::vector<double> numbers;
    std::vector<std::size_t> invalidIndices;

    void append(std::optional<double> number)
    {
        if (!number) {
            invalidIndices.push_back(numbers.size());
        }
        numbers.push_back(number.value_or(std::nan("")));
    }
};

struct SacredMetricLists {
    SacredNumberList values;
    SacredNumberList steps;
    SacredNumberList times;
};

/// Numbers the points from 0 unless every point has an integer step.
Column makeSacredColumn(SacredMetricLists lists, std::string stepAxis)
{
    Column column{.points = {.wallTimes = std::move(lists.times.numbers), .values = std::move(lists.values.numbers)},
                  .stepAxis = std::move(stepAxis)};
    Points& points = column.points;
    const std::size_t count = points.values.size();
    points.wallTimes.resize(count, std::nan(""));
    points.steps.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        const auto step = index < lists.steps.numbers.size() ? toInteger(lists.steps.numbers[index]) : std::nullopt;
        if (!step) {
            renumberPoints(column);
            break;
        }
        points.steps[index] = *step;
    }
    if (!lists.values.invalidIndices.empty()) {
        extractPoints(column, lists.values.invalidIndices);
    }
    return column;
}

class SacredMetricsVisitor : public JsonVisitor {
public:
    explicit SacredMetricsVisitor(const fs::path& file) : m_file(file), m_listDepth(isSacredInfoFile(file) ? 1 : 2) {}

    void visitValue(JsonPath path, std::string_view text) override
    {
        PrintPrecision fullPrecision{.digitCount = 17};
        if (!selectList(path)) {
            return;
        }
        if (path.size() == m_listDepth + 1) {
            m_list->append(m_isTimeList ? m_timestamps.parse(text) : parseNumber(text, '.', fullPrecision));
        } else if (path.size() == m_listDepth + 2 && path.back() == "value") {
            // jsonpickle writes a NumPy scalar as an object.
            m_wrappedValue = parseNumber(text, '.', fullPrecision);
        }
    }

    void visitObjectEnd(JsonPath path) override
    {
        if (path.size() == m_listDepth + 1 && selectList(path)) {
            m_list->append(std::exchange(m_wrappedValue, {}));
        }
    }

    /// False if only the start of the document matches Sacred's schema.
    bool isSacredDocument() const { return m_hasSteps && !m_hasOtherLists; }

    ParsedLog takeLog()
    {
        ParsedLog parsedLog;
        for (auto& [name, lists] : m_metrics) {
            if (m_listDepth == 1 && lists.steps.numbers.empty()) {
                continue;
            }
            if (!lists.values.invalidIndices.empty()) {
                parsedLog.info.warnings.push_back(makeNonNumericValuesWarning(m_file, name));
            }
            parsedLog.columns[name] =
                makeSacredColumn(std::move(lists), m_listDepth == 1 ? name + std::string(sacredStepsSuffix) : "steps");
        }
        return parsedLog;
    }

private:
    /// Sets `m_list` to the list that contains `path`. Returns false if there is none.
    bool selectList(JsonPath path)
    {
        if (path.size() <= m_listDepth || !isArrayElement(path[m_listDepth]) || isArrayElement(path[0])) {
            return false;
        }
        const std::string_view key = path[m_listDepth - 1];
        if (key.data() != m_listKey) {
            m_listKey = key.data();
            const bool isInfoSteps = m_listDepth == 1 && key.ends_with(sacredStepsSuffix);
            checkMetricLimits(m_file, m_metrics.size(), path[0]);
            SacredMetricLists& lists =
                m_metrics[std::string(path[0].substr(0, path[0].size() - isInfoSteps * sacredStepsSuffix.size()))];
            m_list = isInfoSteps                           ? &lists.steps
                     : m_listDepth == 1 || key == "values" ? &lists.values
                     : key == "steps"                      ? &lists.steps
                     : key == "timestamps"                 ? &lists.times
                                                           : nullptr;
            m_isTimeList = m_list == &lists.times;
            m_hasSteps |= m_list == &lists.steps;
            m_hasOtherLists |= m_list == nullptr;
        }
        return m_list != nullptr && !isArrayElement(key);
    }

    const fs::path& m_file;
    /// The number of keys that lead to a list.
    std::size_t m_listDepth;
    std::map<std::string, SacredMetricLists> m_metrics;
    const char* m_listKey = nullptr;
    SacredNumberList* m_list = nullptr;
    std::optional<double> m_wrappedValue;
    TimestampParser m_timestamps{"Z"};
    bool m_isTimeList = false;
    bool m_hasSteps = false;
    bool m_hasOtherLists = false;
};

bool isSacredMetricsFile(const fs::path& file)
{
    if (!hasJsonExtension(file)) {
        return false;
    }
    if (isSacredInfoFile(file)) {
        std::error_code error;
        const std::string head = readFileHead(file);
        return head.find("_T\":") != std::string::npos ||
               (fs::exists(file.parent_path() / "run.json", error) && head.size() > limits::maxNameBytes &&
                head.find('[') != std::string::npos);
    }
    static const RE2 startPattern(
        R"re(^\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"(?:steps|timestamps|values)"\s*:\s*\[)re");
    return RE2::PartialMatch(readFileHead(file, limits::maxNameBytes), startPattern);
}

ParsedLog readSacredMetrics(const fs::path& file, const ReadContext& context)
{
    {
        SacredMetricsVisitor visitor(file);
        JsonWalker(file).walkFile(visitor);
        if (visitor.isSacredDocument()) {
            return visitor.takeLog();
        }
    }
    return formats::json.readFile(file, context);
}

std::string getSacredRunName(const fs::path& file)
{
    return isSacredInfoFile(file) ? "" : deriveRunName(file);
}

} // namespace

const Format formats::sacred{isSacredMetricsFile, readSacredMetrics, getSacredRunName};

} // namespace rundiff

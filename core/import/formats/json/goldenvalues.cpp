// Reads Megatron's golden values: per metric, "values" keyed by step or as a list with a start step and an interval.
#include "core/base/message.h"
#include "core/import/format.h"
#include "core/import/formats/formathelpers.h"
#include "core/import/formats/json/jsonvisitor.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/textfile.h"
#include "core/import/warnings.h"

#include <cmath>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

class GoldenValuesVisitor : public JsonVisitor {
public:
    explicit GoldenValuesVisitor(const fs::path& file) : m_file(file) {}

    void visitValue(JsonPath path, std::string_view text) override
    {
        if (path.size() == 3 && path[1] == "values") {
            m_isList = isArrayElement(path[2]);
            const auto step = m_isList ? std::ssize(m_column.points) : parseStep(path[2], '.');
            const auto number = parseNumber(text, '.', m_column.printPrecision);
            if (step && number) {
                m_column.points.append(*step, std::nan(""), *number);
            } else {
                m_hasInvalidValue = true;
            }
        } else if (path.size() == 2 && isOneOf(path[1], {"start_step", "step_interval"})) {
            (path[1] == "start_step" ? m_start : m_interval) = static_cast<double>(parseStep(text, '.').value_or(0));
        }
    }

    void visitObjectEnd(JsonPath path) override
    {
        if (path.size() != 1) {
            return;
        }
        for (std::int64_t& step : m_column.points.steps) {
            step = m_isList ? toInteger(m_start + m_interval * static_cast<double>(step)).value_or(step) : step;
        }
        finalizePrecision(m_column.printPrecision);
        m_column.stepAxis = m_isList ? "start_step" : "values";
        checkMetricLimits(m_file, parsedLog.columns.size(), path[0]);
        parsedLog.columns[std::string(path[0])] = std::exchange(m_column, {});
        if (std::exchange(m_hasInvalidValue, false) && parsedLog.info.warnings.empty()) {
            parsedLog.info.warnings.push_back(makeNonNumericValuesWarning(m_file, path[0]));
        }
        m_start = 0;
        m_interval = 1;
    }

    ParsedLog parsedLog;

private:
    const fs::path& m_file;
    Column m_column;
    bool m_isList = false;
    bool m_hasInvalidValue = false;
    double m_start = 0;
    double m_interval = 1;
};

constexpr std::string_view goldenValuesPrefix = "golden_values_";

bool isGoldenValuesFile(const fs::path& file)
{
    constexpr std::size_t headBytes = 256;
    return hasJsonExtension(file) && (file.filename().native().starts_with("golden_values") ||
                                      readFileHead(file, headBytes).find("\"start_step\"") != std::string::npos);
}

ParsedLog readGoldenValues(const fs::path& file, const ReadContext& /*context*/)
{
    GoldenValuesVisitor visitor(file);
    JsonWalker(file).walkFile(visitor);
    return std::move(visitor.parsedLog);
}

std::string getGoldenValuesRunName(const fs::path& file)
{
    const std::string stem = getUncompressedStem(file);
    return stem.starts_with(goldenValuesPrefix) ? stem.substr(goldenValuesPrefix.size()) : stem;
}

} // namespace

const Format formats::goldenValues{isGoldenValuesFile, readGoldenValues, getGoldenValuesRunName};

} // namespace rundiff

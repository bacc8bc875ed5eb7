// The parsed lines of a text log, grouped by kind, before their axes and series names are known.
#pragma once

#include "core/import/formats/textlog/lineparser.h"

#include <bit>
#include <cmath>

namespace rundiff {

/// The value of a counter that is absent from a line.
constexpr std::int64_t missingCount = -1;

/// Marks captured text that is not a number. No parsed NaN has this payload.
constexpr double missingValue = std::bit_cast<double>(0x7ff8'0000'0000'0001ULL);

inline bool isMissing(double value)
{
    return std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(missingValue);
}

/// NaN equals NaN.
inline bool isSameNumber(double a, double b)
{
    return a == b || (std::isnan(a) && std::isnan(b));
}

/// The lines of one format in one context.
struct LineKind {
    enum class Context {
        None,
        /// After a heading that names `split`. It only distinguishes the lines from others with the same metrics.
        Heading,
        /// Directly after the batches of an evaluation of `split`.
        EvaluationSummary,
        /// The batch total differs from that of the preceding training batches, which indicates an evaluation.
        OtherTotal,
    };

    const LineFormat* format = nullptr;
    Context context = Context::None;
    std::string split;
    std::string sampleLine;
    /// Indices into LineStore::rows.
    std::vector<std::uint32_t> rows;
    /// For each metric, a value for each row.
    std::vector<std::vector<double>> values;
    std::vector<PrintPrecision> precisions;

    /// Whether `split` is a prefix of every metric's name.
    bool isPrefixed() const { return context == Context::EvaluationSummary || context == Context::OtherTotal; }
    bool isEvaluation() const { return format->isEvaluation || isPrefixed(); }
};

struct LineRow {
    std::int64_t count = missingCount;
    std::int64_t total = missingCount;
    std::int64_t epoch = missingCount;
    std::int32_t rank = 0;
    /// An unnamed integer at the start of the line: a rank or a counter.
    std::int32_t index = missingCount;
    std::uint32_t lineNumber = 0;
    std::uint32_t kindIndex = 0;
};

class LineStore {
public:
    explicit LineStore(std::filesystem::path file) : m_file(std::move(file)) {}

    /// Throws Error if a limit is exceeded.
    void addLine(const LogLine& line, std::uint32_t lineNumber);

    /// Reserves capacity for the whole file, extrapolated from `readFraction`.
    void reserve(double readFraction);

    /// A read-only copy of the rows in [begin, end).
    LineStore copyRows(std::uint32_t begin, std::uint32_t end) const;

    const std::filesystem::path& getFile() const { return m_file; }
    const std::vector<LineKind>& getKinds() const { return m_kinds; }
    /// In file order.
    const std::vector<LineRow>& getRows() const { return m_rows; }

private:
    using Context = LineKind::Context;
    /// The last line with a training batch counter and a total.
    struct Progress {
        std::int64_t count = 0;
        std::int64_t total = 0;
        std::int64_t epoch = missingCount;
    };

    Context updateContext(const LineFormat& format, const LineRow& row);
    bool hasOtherTotal(const LineFormat& format, const LineRow& row);
    std::uint32_t findOrAddKind(const LogLine& line, Context context);

    std::filesystem::path m_file;
    std::vector<LineKind> m_kinds;
    std::vector<LineRow> m_rows;
    std::map<std::tuple<const LineFormat*, Context, std::string>, std::uint32_t> m_kindIndices;
    std::set<std::string_view> m_metricNames;
    /// The context for the next line without a split of its own, and the formats that it was applied to.
    Context m_context = Context::None;
    std::string m_contextSplit;
    std::set<const LineFormat*> m_contextFormats;
    /// The split of a heading since the last training batch, if there is one.
    std::string m_headingSplit;
    std::int64_t m_epoch = missingCount;
    /// Keyed by pattern, or by format for lines without one.
    std::map<const void*, Progress> m_progress;
};

} // namespace rundiff

// Parses the lines of a text log, by a pattern or by the general scanner.
#pragma once

#include "core/import/formats/textlog/consoletable.h"
#include "core/import/formats/textlog/lineformat.h"
#include "core/run/run.h"

#include <functional>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

namespace rundiff {

/// One line, or one record of several lines. Valid during the callback that receives it.
struct LogLine {
    /// Without color codes and the process prefix, as patterns see it.
    std::string_view text;
    /// Valid for the parser's lifetime. Formats are interned, so equal formats have equal pointers.
    const LineFormat* format = nullptr;
    /// Indexed by LineField.
    std::span<const std::string_view> fields;
};

/// The value of the metric at `index` in the line's format.
std::optional<double> parseMetricValue(const LogLine& line, std::size_t index, PrintPrecision& precision);

/// Caches its analysis for lines that differ only in their numbers.
class LineParser {
public:
    using Callback = std::function<void(const LogLine&)>;

    /// `callback` receives each line that has a metric, a counter or a split.
    LineParser(const LinePatterns& patterns, Callback callback);

    /// Call with each chunk, before parseLine() on its lines.
    void prepareChunk(std::string_view lines);
    void parseLine(std::string_view line);
    /// Ends a multi-line record at the end of the file.
    void finishRecord();

    /// Whether any settings were parsed since the last takeSettings().
    bool hasSettings() const { return !m_settings.empty(); }
    Properties takeSettings() { return std::exchange(m_settings, {}); }

private:
    /// An analysis in terms of token indices, which is valid for every line with the same template.
    struct CachedAnalysis {
        /// Null if the line is irrelevant.
        const LineFormat* format = nullptr;
        /// For each field the index of its token, or -1.
        std::vector<int> fieldTokens;
        /// The tokens that are part of a name. A line must have the same ones to use this entry.
        std::vector<std::pair<int, std::string>> nameTokens;
    };
    /// The rows read so far of a multi-line record.
    struct PendingRecord {
        const LineFormat* header = nullptr;
        std::vector<const LineFormat*> rows;
        std::vector<std::string> values;
        std::string sample;
    };
    /// A row of the previous record. The next record usually differs from it only in the value.
    struct RowHint {
        const LineFormat* format = nullptr;
        /// The text before the value, or all of it if there is no value.
        std::string prefix;
        /// The text after the value, without its padding.
        std::string suffix;
    };
    struct RecordLayout {
        const LineFormat* format = nullptr;
        std::size_t stepIndex = 0;
    };

    void parseProcessLine(std::string_view line);
    bool parseByUserPattern(std::string_view text);
    bool parseRecordRow(std::string_view text);
    /// Sets m_fields.
    const LineFormat* analyzeRow(std::string_view text);
    void parseSegment(std::string_view text);
    void emitLine(std::string_view text, const LineFormat* format);
    RecordLayout analyzeRecord();
    /// Sets m_fields. With `rowPattern`, only that pattern is tried.
    const LineFormat* analyzeCached(std::string_view text, const LinePattern* rowPattern);
    LineAnalysis analyzeLine(std::string_view text, const LinePattern* rowPattern);
    void cacheAnalysis(const LineFormat* format, const LineAnalysis& analysis);
    const LineFormat* internFormat(LineFormat format);

    LinePatterns m_userPatterns;
    LinePatterns m_builtInPatterns;
    Callback m_callback;
    Properties m_settings;
    bool m_needsNormalization = false;
    bool m_mayHaveProgressBars = false;
    std::set<LineFormat> m_formats;
    std::unordered_map<std::string, CachedAnalysis> m_cache;
    std::size_t m_cacheBytes = 0;
    ConsoleTable m_table;
    PendingRecord m_record;
    std::string m_recordHeaderText;
    /// By row index, for the records of `m_hintPattern`.
    std::vector<RowHint> m_rowHints;
    const LinePattern* m_hintPattern = nullptr;
    std::map<std::vector<const LineFormat*>, RecordLayout> m_recordLayouts;
    std::string_view m_prefixRank;
    std::string_view m_prefixIndex;
    std::string m_normalizedLine;
    std::string m_asciiLine;
    std::string m_tableRow;
    std::string m_template;
    std::vector<std::string_view> m_tokens;
    std::vector<std::string_view> m_matches;
    std::vector<std::string_view> m_fields;
};

} // namespace rundiff

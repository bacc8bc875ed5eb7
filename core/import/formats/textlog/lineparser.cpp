#include "core/import/formats/textlog/lineparser.h"

#include "core/import/formats/textlog/linecleanup.h"
#include "core/import/formats/textlog/linescanner.h"
#include "core/import/formats/textlog/matchanalyzer.h"
#include "core/import/formats/textlog/numbertokenizer.h"
#include "core/import/io/numberparser.h"
#include "core/import/io/stringutils.h"
#include "core/import/limits.h"

#include <array>
#include <bit>
#include <utility>

namespace rundiff {
namespace {

/// Prose can produce any number of templates and formats, so the cache and the format set are bounded.
constexpr std::size_t maxCacheBytes = 16 * limits::megabyte;
constexpr std::size_t cacheEntryBytes = 256;
constexpr std::size_t maxMinorFormatCount = 20'000;

bool isUsefulFormat(const LineFormat& format)
{
    return format.pattern || format.isTableHeader || format.hasCounter() || format.split ||
           format.hasLossOrQualityMetric() || (!format.metrics.empty() && format.hasSeparators);
}

} // namespace

std::optional<double> parseMetricValue(const LogLine& line, std::size_t index, PrintPrecision& precision)
{
    const std::string_view number = line.fields[FirstValueField + 2 * index];
    const std::string_view denominator = line.fields[FirstValueField + 2 * index + 1];
    if (denominator.empty()) {
        return parseFormattedNumber(number, '.', precision);
    }
    PrintPrecision ignoredPrecision;
    const auto dividend = parseFormattedNumber(number, '.', ignoredPrecision);
    const auto divisor = parseFormattedNumber(denominator, '.', ignoredPrecision);
    return dividend && divisor ? std::optional(*dividend / *divisor) : std::nullopt;
}

LineParser::LineParser(const LinePatterns& patterns, Callback callback) : m_callback(std::move(callback))
{
    for (const auto& pattern : patterns) {
        (pattern->isBuiltIn ? m_builtInPatterns : m_userPatterns).push_back(pattern);
    }
}

void LineParser::prepareChunk(std::string_view lines)
{
    m_needsNormalization = needsNormalization(lines);
    m_mayHaveProgressBars = lines.find('%') != std::string_view::npos;
}

void LineParser::parseLine(std::string_view line)
{
    line = m_needsNormalization && needsNormalization(line) ? normalizeLine(line, m_normalizedLine) : line;
    do {
        const std::size_t length = findNextRayPrefix(line);
        parseProcessLine(line.substr(0, length));
        line.remove_prefix(length);
    } while (!line.empty());
}

void LineParser::parseProcessLine(std::string_view line)
{
    const ProcessPrefix prefix = splitProcessPrefix(line);
    std::string_view text = prefix.text;
    const std::size_t trimmedLength = text.find_last_not_of(" \t") + 1;
    if (m_record.header && parseRecordRow(text.substr(0, trimmedLength))) {
        return;
    }
    m_prefixRank = prefix.rank;
    m_prefixIndex = prefix.index;
    if (parseByUserPattern(text)) {
        return;
    }
    if (!m_userPatterns.empty() && text.size() < line.size()) {
        m_prefixIndex = {};
        if (parseByUserPattern(line)) {
            return;
        }
        m_prefixIndex = prefix.index;
    }
    text = text.substr(0, trimmedLength);
    text = m_needsNormalization ? normalizePunctuation(text, m_asciiLine) : text;
    if (m_table.convertRow(text, m_tableRow)) {
        // A row with a progress bar is redrawn, so only its last state is used.
        m_tableRow +=
            text.find('%') != std::string_view::npos && text.find(": ") != std::string_view::npos ? "%|| []" : "";
        emitLine(text, analyzeCached(m_tableRow, nullptr));
        return;
    }
    // A progress bar has no line terminator, so other output may follow it on the same line.
    while (!text.empty()) {
        const auto progressBar = m_mayHaveProgressBars ? findProgressBar(text) : std::nullopt;
        const std::string_view segment = text.substr(0, progressBar ? progressBar->end : text.size());
        parseSegment(segment);
        text = trimWhitespace(text.substr(segment.size()));
    }
}

bool LineParser::parseByUserPattern(std::string_view text)
{
    // A user pattern can depend on any digit, so its result is not cached.
    const auto pattern =
        std::ranges::find_if(m_userPatterns, [&](auto& candidate) { return candidate->matchLine(text, m_matches); });
    if (pattern == m_userPatterns.end()) {
        return false;
    }
    m_template.clear();
    tokenizeNumbers(text, m_tokens, m_template);
    LineAnalysis analysis = analyzeMatch(**pattern, text, m_matches, m_tokens, m_settings);
    m_fields = std::move(analysis.fields);
    emitLine(text, internFormat(std::move(analysis.format)));
    return true;
}

void LineParser::parseSegment(std::string_view text)
{
    const LineFormat* format = analyzeCached(text, nullptr);
    if (format && format->isTableHeader) {
        m_table.setHeader(text);
    } else {
        emitLine(text, format);
    }
}

void LineParser::emitLine(std::string_view text, const LineFormat* format)
{
    if (!format) {
        return;
    }
    if (format->pattern && format->pattern->rowPattern) {
        m_record.header = format;
        m_recordHeaderText = text;
        if (std::exchange(m_hintPattern, format->pattern) != format->pattern) {
            m_rowHints.clear();
        }
        return;
    }
    m_fields[RankField] = m_fields[RankField].empty() ? m_prefixRank : m_fields[RankField];
    m_fields[IndexField] = m_prefixIndex.empty() ? m_fields[IndexField] : m_prefixIndex;
    m_callback({text, format, m_fields});
}

const LineFormat* LineParser::analyzeRow(std::string_view text)
{
    m_rowHints.resize(std::max(m_rowHints.size(), m_record.rows.size() + 1));
    RowHint& hint = m_rowHints[m_record.rows.size()];
    if (hint.format && text.starts_with(hint.prefix)) {
        const std::string_view remainder = text.substr(hint.prefix.size());
        const std::string_view number = remainder.substr(0, remainder.find(' '));
        const bool isMatch = hint.format->metrics.empty()
                                 ? remainder.empty()
                                 : !number.empty() && isDigit(number.back()) &&
                                       trimWhitespace(remainder.substr(number.size())) == hint.suffix;
        if (isMatch) {
            m_fields.resize(FirstValueField + 1);
            m_fields[FirstValueField] = number;
            return hint.format;
        }
    }
    const LineFormat* format = analyzeCached(text, m_hintPattern->rowPattern.get());
    if (format && format->metrics.empty()) {
        hint = {format, std::string(text)};
    } else if (format && format->metrics.size() == 1) {
        const std::string_view number = m_fields[FirstValueField];
        hint = {format, {text.begin(), number.begin()}, std::string(trimWhitespace({number.end(), text.end()}))};
    }
    return format;
}

bool LineParser::parseRecordRow(std::string_view text)
{
    // A table's closing rule equals its opening one.
    if (text == m_recordHeaderText) {
        const LineFormat* header = m_record.header;
        finishRecord();
        m_record.header = header;
        return true;
    }
    const LineFormat* row = analyzeRow(text);
    if (!row || m_record.rows.size() >= limits::maxColumnCount) {
        finishRecord();
        return false;
    }
    m_record.rows.push_back(row);
    for (std::size_t index = 0; index < row->metrics.size(); ++index) {
        m_record.values.emplace_back(m_fields[FirstValueField + 2 * index]);
    }
    if (m_record.sample.empty() && row->hasLossOrQualityMetric()) {
        m_record.sample = text;
    }
    return true;
}

LineParser::RecordLayout LineParser::analyzeRecord()
{
    LineAnalysis analysis{.format = *m_record.header};
    analysis.format.metrics.clear();
    std::string section;
    for (const LineFormat* row : m_record.rows) {
        section = row->section.empty() ? section : row->section;
        for (const LineMetric& metric : row->metrics) {
            analysis.addMetric(section + metric.name, {});
        }
    }
    std::vector<LineMetric>& metrics = analysis.format.metrics;
    for (const std::string& name : m_record.header->pattern->stepNames) {
        if (const auto step = std::ranges::find(metrics, name, &LineMetric::name); step != metrics.end()) {
            const std::size_t stepIndex = step - metrics.begin();
            metrics.erase(step);
            analysis.format.counterType = CounterType::GlobalStep;
            analysis.format.counterName = name;
            analysis.finalizeMetrics();
            return {internFormat(std::move(analysis.format)), stepIndex};
        }
    }
    // A table without a step is a configuration.
    return {};
}

void LineParser::finishRecord()
{
    if (m_record.header && !m_record.values.empty()) {
        std::vector<const LineFormat*> key = m_record.rows;
        key.push_back(m_record.header);
        const auto [layout, isNew] = m_recordLayouts.try_emplace(std::move(key));
        if (isNew) {
            layout->second = analyzeRecord();
        }
        m_fields.assign(FirstValueField, {});
        for (std::size_t index = 0; index < m_record.values.size(); ++index) {
            if (index == layout->second.stepIndex) {
                m_fields[CountField] = m_record.values[index];
            } else {
                m_fields.insert(m_fields.end(), {m_record.values[index], {}});
            }
        }
        if (layout->second.format) {
            m_callback({m_record.sample, layout->second.format, m_fields});
        }
    }
    m_record.header = nullptr;
    m_record.rows.clear();
    m_record.values.clear();
    m_record.sample.clear();
}

const LineFormat* LineParser::analyzeCached(std::string_view text, const LinePattern* rowPattern)
{
    // No line contains a line feed, so the keys of rows and of name tokens differ from all templates.
    m_template.clear();
    if (rowPattern) {
        const auto address = std::bit_cast<std::array<char, sizeof(std::uintptr_t)>>(rowPattern);
        m_template.append(address.data(), address.size()).push_back('\n');
    }
    tokenizeNumbers(text, m_tokens, m_template);
    auto entry = m_cache.find(m_template);
    const auto isRepeated = [&](const auto& token) { return m_tokens[token.first] == token.second; };
    while (entry != m_cache.end() && !std::ranges::all_of(entry->second.nameTokens, isRepeated)) {
        for (const auto& [index, expectedToken] : entry->second.nameTokens) {
            m_template.append("\n").append(m_tokens[index]);
        }
        entry = m_cache.find(m_template);
    }
    if (entry == m_cache.end()) {
        LineAnalysis analysis = analyzeLine(text, rowPattern);
        const LineFormat* format = internFormat(std::move(analysis.format));
        // A line with settings is not cached: a later launch prints it with different values.
        if (m_settings.empty()) {
            cacheAnalysis(format, analysis);
        }
        m_fields = std::move(analysis.fields);
        return format;
    }
    const std::vector<int>& fieldTokens = entry->second.fieldTokens;
    m_fields.resize(fieldTokens.size());
    std::ranges::transform(fieldTokens, m_fields.begin(),
                           [&](int token) { return token < 0 ? std::string_view() : m_tokens[token]; });
    return entry->second.format;
}

LineAnalysis LineParser::analyzeLine(std::string_view text, const LinePattern* rowPattern)
{
    if (rowPattern) {
        return rowPattern->matchLine(text, m_matches) ? analyzeMatch(*rowPattern, text, m_matches, m_tokens, m_settings)
                                                      : LineAnalysis();
    }
    for (const auto& pattern : m_builtInPatterns) {
        if (pattern->matchLine(text, m_matches)) {
            return analyzeMatch(*pattern, text, m_matches, m_tokens, m_settings);
        }
    }
    LineAnalysis analysis = scanLine(text, m_tokens);
    const bool hasNumbers = !std::ranges::all_of(analysis.fields, &std::string_view::empty);
    analysis.format.isTableHeader = !hasNumbers && ConsoleTable::isHeader(text);
    return analysis;
}

void LineParser::cacheAnalysis(const LineFormat* format, const LineAnalysis& analysis)
{
    const auto findToken = [&](std::string_view span) {
        return std::ranges::lower_bound(m_tokens, span.data(), {}, &std::string_view::data);
    };
    CachedAnalysis entry{format};
    for (const std::string_view field : analysis.fields) {
        const auto token = field.empty() ? m_tokens.end() : findToken(field);
        if (!field.empty() && (token == m_tokens.end() || token->data() != field.data() || *token != field)) {
            return;
        }
        entry.fieldTokens.push_back(field.empty() ? -1 : static_cast<int>(token - m_tokens.begin()));
    }
    for (const std::string_view span : analysis.nameSpans) {
        for (auto token = span.empty() ? m_tokens.end() : findToken(span);
             token != m_tokens.end() && token->begin() < span.end(); ++token) {
            entry.nameTokens.emplace_back(token - m_tokens.begin(), *token);
        }
    }
    m_cacheBytes += m_template.size() + cacheEntryBytes;
    if (m_cacheBytes > maxCacheBytes) {
        m_cache.clear();
        m_cacheBytes = 0;
    }
    m_cache.emplace(m_template, std::move(entry));
}

const LineFormat* LineParser::internFormat(LineFormat format)
{
    if (!isUsefulFormat(format)) {
        return nullptr;
    }
    if (m_formats.size() >= maxMinorFormatCount && !format.pattern && !format.hasLossOrQualityMetric()) {
        const auto it = m_formats.find(format);
        return it == m_formats.end() ? nullptr : &*it;
    }
    return &*m_formats.insert(std::move(format)).first;
}

} // namespace rundiff

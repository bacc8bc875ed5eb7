#include "widgets/panes/diagnosispane.h"

#include "core/base/escaping.h"
#include "core/base/message.h"
#include "core/report/curvesummary.h"
#include "core/report/textreport.h"
#include "core/report/tracesummary.h"
#include "widgets/panes/rerunbuttons.h"
#include "widgets/plaintext.h"

#include <QBoxLayout>
#include <QEvent>
#include <QScrollBar>
#include <QTextBrowser>

namespace rundiff {
namespace {

QString escapeHtml(const std::string& text)
{
    return toQString(text).toHtmlEscaped();
}

QString formatParagraphs(const std::vector<std::string>& lines)
{
    QString html;
    for (const std::string& line : lines) {
        html += "<p style='margin:2px 0 2px 10px'>" + escapeHtml(line) + "</p>";
    }
    return html;
}

QString formatSection(const QString& titleHtml, const std::vector<std::string>& lines)
{
    return "<p style='margin-bottom:2px'><b>" + titleHtml + "</b></p>" + formatParagraphs(lines);
}

using TableRows = std::vector<std::pair<std::string, QString>>;

QString formatTable(const QString& title, const TableRows& rows, int maxRowCount)
{
    const int count = static_cast<int>(rows.size());
    QString html = formatSection(title, {}) + "<table style='margin-left:8px'>";
    for (const auto& [name, text] : std::span(rows).first(std::min(maxRowCount, count))) {
        html += "<tr><td style='padding-right:10px'>" + escapeHtml(name) + "</td><td>" + text.toHtmlEscaped() +
                "</td></tr>";
    }
    if (count > maxRowCount) {
        html += "<tr><td>" + DiagnosisPane::tr("and %n more", nullptr, count - maxRowCount) + "</td></tr>";
    }
    return rows.empty() ? QString() : html + "</table>";
}

QString formatComparisonTables(const Comparison& comparison)
{
    const auto formatMeans = [](const std::string& a, const std::string& b) { return toQString(a + " → " + b); };
    TableRows changedRows;
    for (const Difference& difference : getShownDifferences(comparison)) {
        changedRows.emplace_back(difference.key, toQString(formatChange(difference)));
    }
    TableRows decidingRows;
    TableRows otherRows;
    for (const MetricComparison& metric : comparison.metrics) {
        const QString verdict = toQString(formatVerdictLabel(metric.verdict));
        if (metric.isDeciding) {
            const std::string effect = formatMetricEffect(metric);
            decidingRows.emplace_back(metric.name,
                                      toQString(formatMetricVerdict(metric) + (effect.empty() ? "" : ": " + effect)));
        } else {
            const QString means = formatMeans(formatDigits(metric.meanA, 3), formatDigits(metric.meanB, 3));
            otherRows.emplace_back(metric.name, metric.verdict == Verdict::Identical ? verdict : means);
        }
    }
    // Row counts are limited because laying out rich text is slow for live updates. The report has all rows.
    return formatTable(DiagnosisPane::tr("Changed"), changedRows, 6) +
           formatTable(DiagnosisPane::tr("Metrics used for the verdict"), decidingRows, 30) +
           formatTable(DiagnosisPane::tr("Other metrics (mean)"), otherRows, 10);
}

QString formatSourceDiffs(const Cause& cause)
{
    QString html;
    for (const SourceDiff& diff : cause.sourceDiffs) {
        html += formatParagraphs({diff.summary});
        QStringList lines;
        for (const std::string& line : diff.lines) {
            lines << escapeHtml(escapeUnprintable(line));
        }
        if (!lines.empty()) {
            html += "<pre style='margin:2px 0 2px 10px; white-space:pre-wrap'>" + lines.join('\n') + "</pre>";
        }
    }
    return html;
}

/// The link target is `index`, never text that comes from a run.
QString formatCause(const Cause& cause, std::ptrdiff_t index)
{
    std::vector<std::string> lines;
    if (!cause.advice.empty()) {
        lines.push_back(cause.advice);
    }
    if (!cause.nextAction.empty()) {
        lines.push_back(DiagnosisPane::tr("Next: %1").arg(toQString(cause.nextAction)).toStdString());
    }
    const QString stepLink = cause.location ? QString(" <a href='%1'>%2</a>")
                                                  .arg(index)
                                                  .arg(DiagnosisPane::tr("Show step %1").arg(cause.location->step))
                                            : QString();
    return formatSection(escapeHtml(cause.summary) + stepLink, cause.evidence) + formatSourceDiffs(cause) +
           formatParagraphs(lines);
}

QString formatResult(const DiagnosisResult& result)
{
    QString html;
    if (result.diagnosis) {
        const Diagnosis& diagnosis = *result.diagnosis;
        for (const Cause& cause : diagnosis.causes) {
            html += formatCause(cause, &cause - diagnosis.causes.data());
        }
        for (const Cause& cause : diagnosis.sharedCauses) {
            html += formatSection(DiagnosisPane::tr("In both runs: %1").arg(escapeHtml(cause.summary)), cause.evidence);
        }
        if (const auto originLines = formatErrorOrigins(diagnosis.comparison); !originLines.empty()) {
            html += formatSection(DiagnosisPane::tr("Error origins"), originLines);
        }
        // A live run would always get the caveat that it is shorter.
        if (const auto caveatLines = formatCaveats(result.diagnosis->comparison);
            !caveatLines.empty() && !result.isProvisional()) {
            html += formatSection(DiagnosisPane::tr("Caveats"), caveatLines);
        }
    }
    for (const Snapshot& run : {result.a, result.b}) {
        if (run && !run->getInfo().failure.empty()) {
            html += formatSection(DiagnosisPane::tr("%1 failed").arg(escapeHtml(run->getInfo().name)),
                                  {localizeMessage(run->getInfo().failure)});
        }
        if (run && !run->getInfo().warnings.empty()) {
            std::vector<std::string> warnings;
            std::ranges::transform(run->getInfo().warnings, std::back_inserter(warnings), localizeMessage);
            html += formatSection(DiagnosisPane::tr("Warnings for %1").arg(escapeHtml(run->getInfo().name)), warnings);
        }
    }
    return result.diagnosis ? html + formatComparisonTables(result.diagnosis->comparison) : html;
}

} // namespace

DiagnosisPane::DiagnosisPane(AppController& controller) : m_text(new QTextBrowser)
{
    m_text->setObjectName("diagnosis");
    m_text->setAccessibleName(tr("Diagnosis"));
    m_text->setPlaceholderText(tr("Causes and evidence appear here once there is a verdict."));
    m_text->setTabChangesFocus(true);
    m_text->setOpenLinks(false);
    setFocusProxy(m_text);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(m_text, 1);
    column->addWidget(new RerunButtons(controller));

    const DiagnosisController& diagnosisController = controller.diagnosisController;
    connect(&diagnosisController, &DiagnosisController::changed, this,
            [this, &diagnosisController] { showResult(diagnosisController.getResult()); });
    connect(m_text, &QTextBrowser::anchorClicked, this, [this, &controller](const QUrl& stepLink) {
        const DivergencePoint point =
            *controller.diagnosisController.getResult().diagnosis->causes.at(stepLink.path().toUInt()).location;
        if (!controller.traceState.revealPoint(point)) {
            Q_EMIT pointSelected(point);
        }
    });
}

void DiagnosisPane::showResult(const DiagnosisResult& result)
{
    if (const QString html = formatResult(result); html != std::exchange(m_html, html)) {
        reloadHtml();
    }
}

void DiagnosisPane::changeEvent(QEvent* event)
{
    // Link colors are resolved when the HTML is parsed.
    if (event->type() == QEvent::PaletteChange) {
        reloadHtml();
    }
    QWidget::changeEvent(event);
}

void DiagnosisPane::reloadHtml()
{
    const int scrollPosition = m_text->verticalScrollBar()->value();
    m_text->setHtml(m_html);
    m_text->verticalScrollBar()->setValue(scrollPosition);
}

} // namespace rundiff

#include "widgets/panes/verdictbar.h"

#include "core/plot/seedgroups.h"
#include "core/report/textreport.h"
#include "widgets/actions.h"
#include "widgets/charts/reportsaver.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/elidedwidgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>

namespace rundiff {
namespace {

/// Each verdict has a symbol as well as a color, for color-blind users.
std::pair<QString, QColor> getBadgeStyle(Verdict verdict)
{
    if (verdict == Verdict::Diverged) {
        return {"▲", QColor(0xb3261e)};
    }
    return verdict == Verdict::Undecided ? std::pair{QString("?"), QColor(0x8a6100)}
                                         : std::pair{QString("●"), QColor(0x1b7350)};
}

Comparison shortenRunNames(Comparison comparison)
{
    constexpr qsizetype maxNameLength = 24;
    const auto shortenName = [](const std::string& name) {
        const QString text = toQString(name);
        return text.size() > maxNameLength
                   ? (text.left(maxNameLength / 2) + "…" + text.right(maxNameLength / 2 - 1)).toStdString()
                   : name;
    };
    const std::vector<std::string> names = shortenLabels({comparison.a, comparison.b});
    if (shortenName(names[0]) != shortenName(names[1])) {
        comparison.a = shortenName(names[0]);
        comparison.b = shortenName(names[1]);
    }
    return comparison;
}

} // namespace

VerdictBar::VerdictBar(AppController& controller)
    : m_controller(controller),
      m_badge(new QLabel),
      m_sentence(makePlainLabel("verdict")),
      m_comparedRunBox(new ElidedComboBox),
      m_zoomAction(makeAction(this, "zoomToDivergence", tr("Zoom to the &Divergence"), Qt::CTRL | Qt::Key_D,
                              &VerdictBar::zoomRequested)),
      m_copyAction(makeAction(this, "copyVerdict", tr("Copy the &Verdict"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                              [this] { QApplication::clipboard()->setText(formatVerdictText(false)); })),
      m_copyReportAction(makeAction(this, "copyReport", tr("Copy the Full Re&port"), {},
                                    [this] {
                                        QApplication::clipboard()->setText(toQString(
                                            formatTextReport(*m_controller.diagnosisController.getResult().diagnosis)));
                                    })),
      m_saveReportAction(makeAction(this, "saveReport", tr("Sav&e a Report…"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                                    &VerdictBar::promptSaveReport)),
      m_saver(new ReportSaver(controller, this))
{
    m_badge->setObjectName("badge");
    m_badge->setTextFormat(Qt::PlainText);
    m_badge->setAutoFillBackground(true);
    m_badge->setContentsMargins(8, 2, 8, 2);
    m_zoomAction->setIconText(tr("Zoom to divergence"));
    m_copyAction->setIconText(tr("Copy"));
    m_saveReportAction->setIconText(tr("Report…"));
    m_comparedRunBox->setObjectName("compared");
    m_comparedRunBox->setAccessibleName(tr("The run to compare with the baseline"));
    m_comparedRunBox->setToolTip(m_comparedRunBox->accessibleName());
    m_comparedRunBox->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_comparedRunBox->setMinimumContentsLength(10);

    auto* row = new QHBoxLayout;
    row->addWidget(m_badge);
    row->addWidget(m_comparedRunBox, 1);
    row->addWidget(makeActionButton(m_zoomAction));
    row->addWidget(makeActionButton(m_copyAction));
    row->addWidget(makeActionButton(m_saveReportAction));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 4, 6, 2);
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(m_sentence);

    connect(m_comparedRunBox, &QComboBox::activated, this, [this] {
        m_controller.runSelection.editSelection([&](Selection& selection) {
            selection.comparedId = m_comparedRunBox->currentData().toString().toStdString();
        });
    });
    connect(&controller.runSelection, &RunSelection::changed, this, &VerdictBar::updateRunList);
    connect(&controller.runSelection, &RunSelection::changed, this, &VerdictBar::updateVerdict);
    connect(&controller.diagnosisController, &DiagnosisController::changed, this, &VerdictBar::updateVerdict);
    updateRunList();
    updateVerdict();
}

/// Updates the items in place, because the popup may be open while live runs change.
void VerdictBar::updateRunList()
{
    const std::vector<Snapshot>& runs = m_controller.runSelection.getPlottedRuns().runs;
    const int count = std::max(0, static_cast<int>(runs.size()) - 1);
    while (m_comparedRunBox->count() != count) {
        m_comparedRunBox->count() < count ? m_comparedRunBox->addItem({}) : m_comparedRunBox->removeItem(count);
    }
    for (int row = 0; row < count; ++row) {
        m_comparedRunBox->setItemText(row, toQString(runs[row + 1]->getInfo().name));
        m_comparedRunBox->setItemData(row, toQString(runs[row + 1]->getInfo().id));
        if (runs[row + 1] == m_controller.runSelection.getComparedRun()) {
            m_comparedRunBox->setCurrentIndex(row);
        }
    }
    m_comparedRunBox->setEnabled(count > 0);
}

void VerdictBar::promptSaveReport()
{
    promptSaveFile(this, "report", {tr("Self-contained HTML page (*.html)"), tr("Markdown with an image (*.md)")},
                   [this, result = m_controller.diagnosisController.getResult()](const QString& file) {
                       m_saver->saveReportFile(result, file);
                   });
}

QString VerdictBar::formatVerdictText(bool useShortNames) const
{
    const DiagnosisResult& result = m_controller.diagnosisController.getResult();
    if (!result.b) {
        return tr("Show a second run, or rerun this one with a setting changed, to get a verdict.");
    }
    if (result.diagnosis) {
        const Comparison& comparison = result.diagnosis->comparison;
        const QString verdict = toQString(formatVerdict(useShortNames ? shortenRunNames(comparison) : comparison));
        return result.isProvisional() ? tr("Still running. Provisional verdict: %1").arg(verdict) : verdict;
    }
    if (result.isProvisional()) {
        return tr("Waiting for the first points…");
    }
    return result.errorMessage.empty() ? tr("Comparing…") : toQString(result.errorMessage);
}

void VerdictBar::updateVerdict()
{
    const DiagnosisResult& result = m_controller.diagnosisController.getResult();
    const Comparison* comparison = result.diagnosis ? &result.diagnosis->comparison : nullptr;
    const PlottedRuns& plottedRuns = m_controller.runSelection.getPlottedRuns();
    const auto isInBand = [&](const Snapshot& run) {
        const PlottedRuns::Entry* line = plottedRuns.findLine(run->getInfo().id);
        return line && line->members.size() > 1;
    };
    const bool ignoresBands = comparison && !result.comparesBands && (isInBand(result.a) || isInBand(result.b));
    m_sentence->setText(
        ignoresBands
            ? tr("%1 This verdict compares only these two runs, not their seed groups.").arg(formatVerdictText(true))
            : formatVerdictText(true));
    m_sentence->setToolTip(toRichText(formatVerdictText(false)));
    const VerdictMarkers markers = result.getMarkers();
    m_zoomAction->setEnabled(markers.divergence || markers.difference);
    m_copyAction->setEnabled(comparison);
    m_copyReportAction->setEnabled(comparison);
    m_saveReportAction->setEnabled(comparison);

    const bool isFinal = comparison && !result.isProvisional();
    const auto [shape, color] =
        isFinal ? getBadgeStyle(comparison->verdict) : std::pair{QString("○"), QColor(0x6b6b6b)};
    const QString pendingLabel = result.isProvisional() ? tr("running") : tr("no verdict");
    QPalette badgePalette;
    badgePalette.setColor(QPalette::Window, color);
    badgePalette.setColor(QPalette::WindowText, Qt::white);
    m_badge->setPalette(badgePalette);
    m_badge->setText(shape + ' ' + (isFinal ? toQString(formatVerdictLabel(comparison->verdict)) : pendingLabel));
}

} // namespace rundiff

#include "widgets/charts/chartcard.h"

#include "core/ingest/inputguard.h"
#include "core/report/textreport.h"
#include "widgets/actions.h"
#include "widgets/charts/imageactions.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/plaintext.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QMenu>

namespace rundiff {

ChartCard::ChartCard(AppController& controller, TaskRunner& fileWriter, const std::string& name,
                     std::function<bool()> isScrollable, QWidget* parent)
    : ChartView(controller.chartState, name, parent), m_controller(controller), m_fileWriter(fileWriter)
{
    connect(new ChartInput(*this, controller.chartState, std::move(isScrollable)), &ChartInput::crosshairMoved, this,
            &ChartCard::crosshairMoved);
    connect(&m_loader, &TaskRunner::failed, this, [this](const QString& message) {
        // If the file was replaced during the read, a newer load is already pending.
        if (!m_loader.hasPendingTasks()) {
            setFigure(std::make_shared<const Figure>(
                Figure{.title = this->getName(), .errorMessage = message.toStdString()}));
        }
    });

    addButtons();
    addExportActions();
    makeAction(this, "pair", tr("Pair with Another Metric…"), {}, [this] { promptMetricPair(); });
    makeAction(this, "unpair", tr("Undo Manual Pairing"), {}, [this] { removeMetricPairs(); });
}

/// Qt::ActionsContextMenu runs a nested event loop, during which a layout change may delete this card.
void ChartCard::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

void ChartCard::addButtons()
{
    const auto addToggleAction = [this](const char* name, const QString& text, Qt::Key key, auto change) {
        QAction* action = makeAction(
            this, name, text, key,
            [this, change](bool isChecked) {
                m_controller.chartState.editView([&](ChartViewState& view) { change(view, isChecked); });
            },
            Qt::WidgetShortcut);
        action->setCheckable(true);
        action->setIcon(QIcon(QString(":/icons/%1.svg").arg(name)));
        return action;
    };
    QAction* pinAction = addToggleAction("pin", tr("Pin"), Qt::Key_P, [this](ChartViewState& view, bool isChecked) {
        if (isChecked) {
            view.pinnedCharts.insert(getName());
        } else {
            view.pinnedCharts.erase(getName());
        }
    });
    QAction* maximizeAction =
        addToggleAction("maximise", tr("Maximize"), Qt::Key_M, [this](ChartViewState& view, bool isChecked) {
            view.maximizedChart = isChecked ? getName() : "";
        });
    const auto updateActions = [this, pinAction, maximizeAction] {
        pinAction->setChecked(m_controller.chartState.getView().pinnedCharts.contains(getName()));
        maximizeAction->setChecked(m_controller.chartState.getView().maximizedChart == getName());
    };
    connect(&m_controller.chartState, &SharedChartState::viewChanged, this, updateActions);
    updateActions();

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(3, 3, 3, 3);
    row->setSpacing(0);
    row->addStretch();
    for (QAction* action : {pinAction, maximizeAction}) {
        QToolButton* button = makeActionButton(action);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button, 0, Qt::AlignTop);
    }
    reserveTitleWidth(row->sizeHint().width());
}

void ChartCard::addExportActions()
{
    const auto addExportAction = [this](const char* name, const QString& text, const QKeySequence& shortcut,
                                        auto callback) {
        makeAction(
            this, name, text, shortcut,
            [this, callback] {
                if (getFigure()) {
                    callback();
                }
            },
            Qt::WidgetShortcut);
    };
    // The dialogs belong to the window and must not capture the card, which is deleted when it scrolls out of view.
    addExportAction("copyPicture", tr("Copy Image"), QKeySequence::Copy,
                    [this] { copyImageToClipboard(m_controller, makeChartExport()); });
    addExportAction("savePicture", tr("Save Image…"), QKeySequence::Save,
                    [this] { promptSaveImage(window(), getDefaultFileName(), m_controller, makeChartExport()); });
    addExportAction("copyData", tr("Copy Data as CSV"), {}, [this] {
        m_fileWriter.appendTask([figure = getFigure()] {
            std::ostringstream text;
            writeCsv(text, *figure);
            return [csv = toQString(text.view())] { QApplication::clipboard()->setText(csv); };
        });
    });
    addExportAction("saveData", tr("Save Data as CSV…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] {
        promptSaveFile(window(), getDefaultFileName(), {tr("CSV file (*.csv)")},
                       [fileWriter = &m_fileWriter, figure = getFigure(),
                        workspace = m_controller.workspaceModel.getWorkspace()](const QString& file) {
                           fileWriter->appendTask([figure, file, workspace] {
                               requireNotInput(file.toStdString(), workspace);
                               saveCsv(*figure, file);
                               return [] {};
                           });
                       });
    });
}

QString ChartCard::getDefaultFileName() const
{
    return toQString(getName()).replace('/', '-').replace('.', '-');
}

ChartExport ChartCard::makeChartExport() const
{
    const auto& diagnosis = m_controller.diagnosisController.getResult().diagnosis;
    return {.plottedRuns = m_controller.runSelection.getPlottedRuns(),
            .caption = diagnosis ? toQString(formatVerdict(diagnosis->comparison)) : QString(),
            .charts = {{getName(), getFigure()}},
            .view = m_controller.chartState.getView(),
            .markers = m_controller.chartState.getMarkers()};
}

void ChartCard::updateFigure(const ChartEntry& chart)
{
    const ChartOptions& options = m_controller.chartState.getView().options;
    const PlottedRuns& plottedRuns = m_controller.runSelection.getPlottedRuns();
    if (std::tie(plottedRuns, chart.names, options.axis, options.smoothing) != m_figureKey) {
        m_figureKey = {plottedRuns, chart.names, options.axis, options.smoothing};
        m_loader.replacePendingTasks([this, plottedRuns, chart, options] {
            return [this, figure = std::make_shared<const Figure>(readFigure(plottedRuns, chart, options))] {
                setFigure(figure);
            };
        });
    }
}

/// A pair maps a metric of the baseline to a metric that the baseline lacks.
void ChartCard::promptMetricPair()
{
    const bool isBaselineMetric = !std::get<1>(m_figureKey).front().empty();
    QStringList candidateNames;
    for (const ChartEntry& chart : m_controller.runSelection.getCharts()) {
        if (chart.names.front().empty() == isBaselineMetric) {
            candidateNames << toQString(chart.name);
        }
    }
    if (candidateNames.isEmpty()) {
        Q_EMIT m_controller.statusPosted(tr("There is no unpaired metric to pair with %1.").arg(toQString(getName())));
        return;
    }
    promptChoice(
        window(), tr("Pair Metrics"), tr("Metric to pair with %1:").arg(toQString(getName())), candidateNames, false,
        [runSelection = &m_controller.runSelection, ownName = getName(), isBaselineMetric](const QString& choice) {
            const std::string otherName = choice.toStdString();
            runSelection->editSelection([&](Selection& selection) {
                selection.pairs[isBaselineMetric ? ownName : otherName] = isBaselineMetric ? otherName : ownName;
            });
        });
}

void ChartCard::removeMetricPairs()
{
    m_controller.runSelection.editSelection([&](Selection& selection) {
        std::erase_if(selection.pairs,
                      [&](const auto& pair) { return pair.first == getName() || pair.second == getName(); });
    });
}

} // namespace rundiff

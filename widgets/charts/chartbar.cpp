#include "widgets/charts/chartbar.h"

#include "widgets/actions.h"
#include "widgets/plaintext.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QSlider>

namespace rundiff {

ChartBar::ChartBar(AppController& controller) : QToolBar(tr("Chart Controls")), m_chartState(controller.chartState)
{
    setObjectName("chartBar");
    addFilter();
    addAxisSelector();
    addSmoothing();
    addSeparator();
    addToggleAction("logY", tr("&Logarithmic Y"), Qt::CTRL | Qt::Key_L, &ChartOptions::logY)->setIconText(tr("Log y"));
    addToggleAction("logX", tr("Logarithmic &X"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, &ChartOptions::logX)
        ->setIconText(tr("Log x"));
    addToggleAction("ignoreOutliers", tr("Ignore &Outliers"), Qt::CTRL | Qt::Key_I, &ChartOptions::ignoreOutliers)
        ->setIconText(tr("Ignore outliers"));
    addToggleAction("showGap", tr("B − A &Strip"), Qt::CTRL | Qt::Key_M, &ChartOptions::showDifference)
        ->setIconText(tr("B − A"));

    QAction* groupAction = makeAction(
        this, "grouped", tr("Seeds as &Bands"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, [&controller](bool isChecked) {
            controller.runSelection.editSelection([&](Selection& selection) { selection.groupsSeeds = isChecked; });
        });
    groupAction->setIconText(tr("Bands"));
    groupAction->setCheckable(true);
    groupAction->setChecked(controller.runSelection.getSelection().groupsSeeds);
    addSeparator();

    QAction* resetAction = makeAction(this, "resetZoom", tr("&Reset Zoom"), Qt::CTRL | Qt::Key_0,
                                      [this] { m_chartState.editView(&ChartViewState::resetZoom); });
    resetAction->setIconText(tr("Reset zoom"));
    bindToView(
        [resetAction](const ChartViewState& view) { resetAction->setEnabled(view.zoom || !view.yRanges.empty()); });
    m_menuActions << groupAction << resetAction;
}

void ChartBar::bindToView(const std::function<void(const ChartViewState&)>& updateWidget)
{
    connect(&m_chartState, &SharedChartState::viewChanged, this,
            [this, updateWidget] { updateWidget(m_chartState.getView()); });
    updateWidget(m_chartState.getView());
}

void ChartBar::addFilter()
{
    auto* filter = new QLineEdit(toQString(m_chartState.getView().filter));
    filter->setObjectName("metricFilter");
    filter->setAccessibleName(tr("Filter metrics"));
    filter->setPlaceholderText(tr("Filter metrics"));
    filter->setClearButtonEnabled(true);
    filter->setMaximumWidth(220);
    connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_chartState.editView([&](ChartViewState& view) {
            view.filter = text.toStdString();
            view.maximizedChart.clear();
        });
    });
    addWidget(filter);
    m_menuActions << makeAction(filter, "findMetric", tr("&Filter Metrics"), QKeySequence::Find,
                                [filter] { filter->setFocus(Qt::ShortcutFocusReason); });
}

void ChartBar::addAxisSelector()
{
    auto* axis = new QComboBox;
    axis->setObjectName("axis");
    axis->setAccessibleName(tr("X axis"));
    axis->setToolTip(tr("X axis"));
    // In the order of XAxis.
    axis->addItems({tr("Step"), tr("Epoch"), tr("Samples seen"), tr("Wall time")});
    bindToView([axis](const ChartViewState& view) { axis->setCurrentIndex(static_cast<int>(view.options.axis)); });
    connect(axis, &QComboBox::activated, this, [this](int index) {
        m_chartState.editView([&](ChartViewState& view) { view.options.axis = static_cast<XAxis>(index); });
    });
    addSeparator();
    addWidget(axis);
}

void ChartBar::addSmoothing()
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, 99);
    slider->setFixedWidth(100);
    auto* spinBox = new QDoubleSpinBox;
    spinBox->setObjectName("smoothing");
    // Use a decimal point in every locale, as logs and commands do.
    spinBox->setLocale(QLocale::c());
    spinBox->setDecimals(3);
    spinBox->setRange(0, 0.999);
    spinBox->setSingleStep(0.05);
    spinBox->setKeyboardTracking(false);
    auto* label = new QLabel(tr("Smoothing"));
    label->setContentsMargins(8, 0, 4, 0);
    for (QWidget* widget : std::initializer_list<QWidget*>{label, slider, spinBox}) {
        widget->setAccessibleName(tr("Smoothing"));
        widget->setToolTip(tr("Affects only the charts, never the verdict"));
        addWidget(widget);
    }
    bindToView([slider, spinBox](const ChartViewState& view) {
        const QSignalBlocker signalBlocker(slider);
        slider->setValue(qRound(100 * view.options.smoothing));
        spinBox->setValue(view.options.smoothing);
    });
    connect(slider, &QSlider::valueChanged, spinBox, [spinBox](int percent) { spinBox->setValue(percent / 100.0); });
    connect(spinBox, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        m_chartState.editView([&](ChartViewState& view) { view.options.smoothing = value; });
    });
}

QAction* ChartBar::addToggleAction(const char* name, const QString& text, const QKeySequence& shortcut,
                                   bool ChartOptions::* option)
{
    QAction* action = makeAction(this, name, text, shortcut, [this, option](bool isChecked) {
        m_chartState.editView([&](ChartViewState& view) { view.options.*option = isChecked; });
    });
    action->setCheckable(true);
    bindToView([action, option](const ChartViewState& view) { action->setChecked(view.options.*option); });
    m_menuActions << action;
    return action;
}

} // namespace rundiff

#include "tests/widgets/windowdriver.h"

#include "core/report/textreport.h"
#include "translations/translations.h"
#include "widgets/charts/legend.h"
#include "widgets/panes/runsmodel.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QPushButton>
#include <QSettings>
#include <QThreadPool>
#include <QTreeView>

namespace rundiff::test {
namespace {

void waitUntil(const std::function<bool()>& condition, const char* description)
{
    if (!QTest::qWaitFor(condition, 60'000)) {
        throw std::runtime_error(std::string("Timed out waiting for ") + description);
    }
}

template <typename Menu>
QAction* clickEntry(Menu* menu, const QString& text)
{
    for (QAction* action : menu->actions()) {
        if (action->text().remove('&').startsWith(text)) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return action;
        }
    }
    throw std::runtime_error("No menu entry " + text.toStdString());
}

} // namespace

double computeLoss(int step)
{
    return 2 / (1 + step / 200.0) + 0.01 * std::sin(step);
}

std::vector<Run> makeDivergingPair()
{
    const Series accuracy = makeCurve("val/accuracy", 1000, [](int step) { return step / 1000.0; });
    const Series divergingLoss =
        makeCurve("train/loss", 1000, [](int step) { return computeLoss(step) + (step >= 600 ? 0.5 : 0); });
    return {makeRun("a", {makeCurve("train/loss", 1000, computeLoss), accuracy}, {{"batch_size", 10}, {"lr", 0.1}}),
            makeRun("b", {divergingLoss, accuracy}, {{"batch_size", 10}, {"lr", 0.2}})};
}

bool hasColor(const QImage& image, QPointF position, QRgb color, int radius)
{
    const QRect searchRect =
        QRect(position.toPoint(), QSize(1, 1)).adjusted(-radius, -radius, radius, radius) & image.rect();
    for (int y = searchRect.top(); y <= searchRect.bottom(); ++y) {
        for (int x = searchRect.left(); x <= searchRect.right(); ++x) {
            const QRgb pixel = image.pixel(x, y);
            if (std::abs(qRed(pixel) - qRed(color)) + std::abs(qGreen(pixel) - qGreen(color)) +
                    std::abs(qBlue(pixel) - qBlue(color)) <
                100) {
                return true;
            }
        }
    }
    return false;
}

WindowDriver::WindowDriver(const std::vector<Run>& runs)
{
    qputenv("RUNDIFF_WORKER", getProgramPath("rundiff-worker").c_str());
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, QString::fromStdString(scratch / "settings"));
    QApplication::setOrganizationName("rundiff");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    installTranslations();
    for (Run run : runs) {
        run.info.id = Workspace::deriveId(run.info.id);
        run.info.parentId = run.info.parentId.empty() ? "" : Workspace::deriveId(run.info.parentId);
        workspace.saveRun(run);
    }
    reopenWindow();
}

WindowDriver::~WindowDriver()
{
    window.reset();
    QThreadPool::globalInstance()->waitForDone();
}

void WindowDriver::reopenWindow()
{
    if (window) {
        window->close();
        window.reset();
    }
    window = std::make_unique<MainWindow>(workspace);
    for (QAbstractItemModel* model : window->findChildren<QAbstractItemModel*>()) {
        new QAbstractItemModelTester(model, model);
    }
    window->resize(1280, 720);
    window->show();
    waitUntil([&] { return window->isActiveWindow(); }, "the window");
    waitUntilIdle();
}

void WindowDriver::waitUntilIdle()
{
    const auto isIdle = [&controller = window->getController(), this] {
        const DiagnosisResult& result = controller.diagnosisController.getResult();
        return controller.workspaceModel.getRunIndex().isComplete &&
               (!result.b || result.diagnosis || !result.errorMessage.empty()) &&
               (!controller.traceState.isTraced() || controller.traceState.getHeatMap()) &&
               std::ranges::none_of(findWidget<ChartGrid>()->getVisibleCards(), &ChartCard::isLoading);
    };
    // The verdict changes the layout, which may make other charts visible.
    for (int iteration = 0; iteration < 3; ++iteration) {
        QTest::qWait(1);
        waitUntil(isIdle, "the charts");
    }
}

const Comparison* WindowDriver::findDisplayedComparison() const
{
    const auto& diagnosis = window->getController().diagnosisController.getResult().diagnosis;
    // The label may shorten the run names; its tooltip has the complete text.
    const bool isDisplayed =
        diagnosis && findWidget<QLabel>("verdict")->toolTip().contains(
                         QString::fromStdString(formatVerdict(diagnosis->comparison)).toHtmlEscaped());
    return isDisplayed ? &diagnosis->comparison : nullptr;
}

std::vector<std::string> WindowDriver::getChartNames() const
{
    std::vector<std::string> names;
    std::ranges::transform(findWidget<ChartGrid>()->getVisibleCards(), std::back_inserter(names), &ChartCard::getName);
    return names;
}

ChartCard* WindowDriver::getCard(const std::string& name) const
{
    const std::vector<std::string> names = getChartNames();
    return findWidget<ChartGrid>()->getVisibleCards().at(std::ranges::find(names, name) - names.begin());
}

QStringList WindowDriver::getLegendLabels() const
{
    return findWidget<Legend>()->accessibleDescription().split('\n', Qt::SkipEmptyParts);
}

RunInfo WindowDriver::readStoredInfo(const std::string& name) const
{
    const auto entry = workspace.findByName(name);
    return entry ? Workspace::loadInfo(*entry) : RunInfo{};
}

QModelIndex WindowDriver::findRow(const QString& name) const
{
    const QAbstractItemModel& model = *findWidget<QTreeView>("runs")->model();
    const std::function<QModelIndex(const QModelIndex&)> searchRows = [&](const QModelIndex& parent) {
        QModelIndex match;
        for (int row = 0; row < model.rowCount(parent) && !match.isValid(); ++row) {
            const QModelIndex cell = model.index(row, RunsModel::Name, parent);
            match = cell.data(Qt::EditRole) == name ? cell : searchRows(cell.siblingAtColumn(0));
        }
        return match;
    };
    return searchRows({});
}

QStringList WindowDriver::getRowNames(const QModelIndex& parent) const
{
    const QAbstractItemModel& model = *findWidget<QTreeView>("runs")->model();
    QStringList names;
    for (int row = 0; row < model.rowCount(parent.siblingAtColumn(0)); ++row) {
        names << model.index(row, RunsModel::Name, parent.siblingAtColumn(0)).data(Qt::EditRole).toString();
    }
    return names;
}

void WindowDriver::clickCell(const QModelIndex& cell, Qt::KeyboardModifiers modifiers)
{
    auto* table = findWidget<QTreeView>("runs");
    table->scrollTo(cell);
    clickWidget(table->viewport(), table->visualRect(cell).center(), modifiers);
}

QPoint WindowDriver::mapToWindow(QWidget* widget, QPointF position) const
{
    const QPointF center =
        qobject_cast<QCheckBox*>(widget) ? QPointF(7, widget->height() / 2.0) : widget->rect().center();
    return widget->mapTo(window.get(), position.isNull() ? center : position).toPoint();
}

void WindowDriver::moveMouse(QWidget* widget, QPointF position)
{
    QTest::mouseMove(window->windowHandle(), mapToWindow(widget, position));
}

void WindowDriver::clickWidget(QWidget* widget, QPointF position, Qt::KeyboardModifiers modifiers)
{
    // Process pending layout events, which may move the widget.
    QTest::qWait(1);
    QTest::mouseClick(window->windowHandle(), Qt::LeftButton, modifiers, mapToWindow(widget, position));
}

void WindowDriver::dragMouse(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button,
                             Qt::KeyboardModifiers modifiers)
{
    QTest::mousePress(window->windowHandle(), button, modifiers, mapToWindow(widget, from));
    moveMouse(widget, (from + to) / 2);
    moveMouse(widget, to);
    QTest::mouseRelease(window->windowHandle(), button, modifiers, mapToWindow(widget, to));
}

void WindowDriver::scrollWheel(QWidget* widget, QPointF position, int notches, Qt::KeyboardModifiers modifiers)
{
    QTest::wheelEvent(window->windowHandle(), mapToWindow(widget, position), {0, 120 * notches}, {}, modifiers);
}

void WindowDriver::pressKeys(QKeyCombination keys)
{
    QTest::keyClick(window->windowHandle(), keys.key(), keys.keyboardModifiers());
}

void WindowDriver::typeText(const QString& text)
{
    QWidget* field = QApplication::focusWidget();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
}

void WindowDriver::clickMenuPath(const QStringList& path)
{
    QAction* action = clickEntry(window->menuBar(), path.front());
    for (const QString& text : path.sliced(1)) {
        waitUntil([&] { return action->menu()->isVisible(); }, "a menu");
        action = clickEntry(action->menu(), text);
    }
    if (window->isVisible() && !QApplication::activeModalWidget()) {
        reactivateWindow();
    }
}

void WindowDriver::acceptDialog(const QString& text)
{
    waitUntil([] { return QApplication::activeModalWidget() && QApplication::activeModalWidget()->isActiveWindow(); },
              "a dialog");
    const QPointer<QWidget> dialog = QApplication::activeModalWidget();
    if (!text.isEmpty()) {
        typeText(text);
    }
    for (QAbstractButton* button : dialog->findChild<QDialogButtonBox*>()->buttons()) {
        if (dialog->findChild<QDialogButtonBox*>()->buttonRole(button) == QDialogButtonBox::AcceptRole) {
            QTest::mouseClick(button, Qt::LeftButton);
        }
    }
    waitUntil([&] { return !dialog; }, "the dialog to close");
    reactivateWindow();
}

/// Without a window manager, the focus is not restored after a menu or dialog closes.
void WindowDriver::reactivateWindow()
{
    QTest::qWait(1);
    window->activateWindow();
    waitUntil([&] { return window->isActiveWindow(); }, "the window");
}

} // namespace rundiff::test

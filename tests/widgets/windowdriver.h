// Opens the real window on a scratch workspace, and sends it mouse and key events through the top-level window.
#pragma once

#include "tests/support/fixtures.h"
#include "widgets/charts/chartgrid.h"
#include "widgets/mainwindow.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>

/// The timeout allows for a heavily loaded machine; a passing test never reaches it.
#define WAIT_UNTIL(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)
#define WAIT_UNTIL_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 60'000)

namespace rundiff::test {

/// The first two line colors.
constexpr QRgb blue = 0xff0072b2;
constexpr QRgb vermilion = 0xffd55e00;

/// A decreasing loss with a small oscillation.
double computeLoss(int step);
/// "a" and "b", with train/loss and val/accuracy over 1,000 steps. From step 600 on, b's loss is 0.5 higher.
std::vector<Run> makeDivergingPair();

/// Whether a pixel within `radius` of `position` approximately matches `color`.
bool hasColor(const QImage& image, QPointF position, QRgb color, int radius = 2);

class WindowDriver {
public:
    /// Attaches a QAbstractItemModelTester to every item model.
    explicit WindowDriver(const std::vector<Run>& runs = {});
    ~WindowDriver();

    /// Closes the window, if it is open, and opens another.
    void reopenWindow();
    /// Waits until the workspace is indexed, all visible charts are drawn and the verdict is computed.
    void waitUntilIdle();

    template <typename T>
    T* findWidget(const QString& name = {}) const
    {
        return window->findChild<T*>(name);
    }
    QString getLabelText(const QString& label) const { return findWidget<QLabel>(label)->text(); }
    /// The comparison whose verdict is in the verdict bar. Null if there is none, or if the bar shows other text.
    const Comparison* findDisplayedComparison() const;
    /// Only the visible charts.
    std::vector<std::string> getChartNames() const;
    ChartCard* getCard(const std::string& name) const;
    QStringList getLegendLabels() const;
    RunInfo readStoredInfo(const std::string& name) const;

    /// The index of the run in the Name column of the runs table.
    QModelIndex findRow(const QString& name) const;
    /// The names under `parent`, as sorted and filtered.
    QStringList getRowNames(const QModelIndex& parent = {}) const;
    void clickCell(const QModelIndex& cell, Qt::KeyboardModifiers modifiers = {});

    void moveMouse(QWidget* widget, QPointF position);
    /// A null `position` means the widget's center, or the indicator of a check box.
    void clickWidget(QWidget* widget, QPointF position = {}, Qt::KeyboardModifiers modifiers = {});
    void dragMouse(QWidget* widget, QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton,
                   Qt::KeyboardModifiers modifiers = {});
    void scrollWheel(QWidget* widget, QPointF position, int notches, Qt::KeyboardModifiers modifiers = {});
    void pressKeys(QKeyCombination keys);
    /// Replaces the text of the focused widget.
    void typeText(const QString& text);
    /// Clicks through the menu bar: {"File", "Quit"}.
    void clickMenuPath(const QStringList& path);
    /// Types `text`, if any, into the open dialog, accepts it, and waits until the window is active again.
    void acceptDialog(const QString& text = {});

    TemporaryDirectory scratch;
    Workspace workspace{scratch / "workspace"};
    std::unique_ptr<MainWindow> window;

private:
    void reactivateWindow();
    QPoint mapToWindow(QWidget* widget, QPointF position) const;
};

} // namespace rundiff::test

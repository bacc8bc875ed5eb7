#include "tests/widgets/textoverflow.h"

#include "widgets/elidedwidgets.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QLineEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QScrollBar>
#include <QTabBar>
#include <QToolBar>

namespace rundiff::test {
namespace {

std::optional<QString> findOverflowingText(QWidget& widget)
{
    const auto reportOverflow = [](bool fits, const QString& text) {
        return fits ? std::nullopt : std::optional(text);
    };
    const auto fitsWidth = [&](const QString& text, int margins) {
        return widget.fontMetrics().horizontalAdvance(text) + margins <= widget.width();
    };
    const bool isWideEnough = widget.sizeHint().width() <= widget.width();
    if (const auto* label = dynamic_cast<ElidedLabel*>(&widget)) {
        return reportOverflow(isWideEnough || fitsWidth(QString(10, 'x'), 0), label->text());
    }
    if (const auto* label = qobject_cast<QLabel*>(&widget); label && !label->text().isEmpty()) {
        const bool fitsWhenWrapped = label->heightForWidth(label->width()) <= label->height() &&
                                     label->minimumSizeHint().width() <= label->width();
        return reportOverflow(label->wordWrap() ? fitsWhenWrapped : isWideEnough, label->text());
    }
    if (const auto* button = qobject_cast<QAbstractButton*>(&widget); button && !button->text().isEmpty()) {
        const bool containsSetting = dynamic_cast<ElidedButton*>(&widget) && button->text().contains('=');
        return reportOverflow(isWideEnough || containsSetting || !button->icon().isNull(), button->text());
    }
    if (const auto* field = qobject_cast<QLineEdit*>(&widget)) {
        return reportOverflow(field->placeholderText().isEmpty() || fitsWidth(field->placeholderText(), 8),
                              field->placeholderText());
    }
    if (const auto* box = qobject_cast<QComboBox*>(&widget); box && !box->isEditable()) {
        const bool isElided = dynamic_cast<ElidedComboBox*>(&widget) || qobject_cast<QFileDialog*>(box->window());
        return reportOverflow(isElided || fitsWidth(box->currentText(), 24), box->currentText());
    }
    if (const auto* bar = qobject_cast<QProgressBar*>(&widget)) {
        return reportOverflow(fitsWidth(bar->text(), 4), bar->text());
    }
    if (const auto* tabs = qobject_cast<QTabBar*>(&widget); tabs && tabs->count() > 0) {
        return reportOverflow(isWideEnough, tabs->tabText(0));
    }
    if (const auto* bar = qobject_cast<QToolBar*>(&widget)) {
        return reportOverflow(isWideEnough, bar->windowTitle());
    }
    if (const auto* area = qobject_cast<QScrollArea*>(&widget)) {
        return reportOverflow(area->horizontalScrollBar()->maximum() == 0, area->accessibleName());
    }
    return std::nullopt;
}

} // namespace

QStringList findOverflowingTexts(QWidget& window)
{
    QStringList overflows;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        // A pane in an inactive tab reports isVisible(), but is positioned outside the window.
        const bool isOnScreen = widget->isVisible() && widget->window() == &window &&
                                widget->mapTo(&window, QPoint(widget->width(), 0)).x() > 0;
        if (const auto text = isOnScreen ? findOverflowingText(*widget) : std::nullopt) {
            overflows << QString("%1 %2, %3 x %4: %5")
                             .arg(widget->metaObject()->className(), widget->objectName())
                             .arg(widget->width())
                             .arg(widget->height())
                             .arg(*text);
        }
    }
    return overflows;
}

} // namespace rundiff::test

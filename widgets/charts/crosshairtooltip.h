// The crosshair's tooltip: each line's value, and its difference from the baseline.
#pragma once

#include "core/plot/figure.h"

#include <QWidget>

namespace rundiff {

/// A child widget, because a top-level window would lag behind the pointer.
class CrosshairTooltip : public QWidget {
    Q_OBJECT

public:
    explicit CrosshairTooltip(QWidget* parent);

    /// `pointer` is in the parent's coordinates.
    void showValues(const Figure& figure, double x, const std::string& highlight, QPoint pointer);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        QStringList cells;
        QColor color;
        bool isHighlighted = false;
    };

    void fillRows(const Figure& figure, double x, const std::string& highlight);

    std::vector<Row> m_rows;
    std::vector<int> m_widths;
};

} // namespace rundiff

// The legend of line names and colors, above the charts and in exported images.
#pragma once

#include "widgets/state/plottedruns.h"
#include "widgets/state/sharedchartstate.h"

#include <QWidget>

namespace rundiff {

/// One box per line, starting at (0, 0) and wrapped at `width`.
std::vector<QRect> layOutLegend(const PlottedRuns& plottedRuns, const QFontMetrics& metrics, int width);
void paintLegend(QPainter& painter, const PlottedRuns& plottedRuns, int width, const std::string& highlight,
                 const QPalette& palette);

class Legend : public QWidget {
    Q_OBJECT

public:
    explicit Legend(SharedChartState& chartState);

    void setPlottedRuns(PlottedRuns plottedRuns);

Q_SIGNALS:
    /// `id` is the first run of the clicked line.
    void clicked(const std::string& id);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    const PlottedRuns::Entry* findLine(QPoint position) const;
    void updateHeight();

    SharedChartState& m_chartState;
    PlottedRuns m_plottedRuns;
};

} // namespace rundiff

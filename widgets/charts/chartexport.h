// Exports charts as an image or CSV, for the clipboard, files and `rundiff plot`.
#pragma once

#include "widgets/heatmap/heatmaprenderer.h"
#include "widgets/state/plottedruns.h"
#include "widgets/state/sharedchartstate.h"

#include <QImage>

namespace rundiff {

struct ChartExport {
    PlottedRuns plottedRuns;
    /// The verdict, drawn above the charts. May be empty.
    QString caption;
    /// Each figure with its chart name, the key into `view`.
    std::vector<std::pair<std::string, std::shared_ptr<const Figure>>> charts;
    ChartViewState view;
    VerdictMarkers markers;
    /// If empty, it is derived from the chart count.
    QSize size;
    /// If not null, it is drawn below the charts.
    std::shared_ptr<const HeatMap> heatMap;
    HeatMapZoom heatMapZoom;
};

/// Name filters for a file dialog.
QStringList getImageFilters();

/// Always uses the light theme. `pixelRatio` is the device pixel ratio.
QImage renderImage(const ChartExport& chartExport, double pixelRatio = 1);

/// Throws Error unless `file` ends in .png, .svg or .pdf.
void validateImagePath(const QString& file);
/// Writes `file` atomically, in the format given by its suffix. Throws Error.
void saveImage(const ChartExport& chartExport, const QString& file, double pixelRatio = 1);

/// Writes all points of all runs in `figure`, in the format of `rundiff export`.
void writeCsv(std::ostream& out, const Figure& figure);
/// Throws Error.
void saveCsv(const Figure& figure, const QString& file);

} // namespace rundiff

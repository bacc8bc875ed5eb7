#include "widgets/charts/chartexport.h"

#include "core/base/error.h"
#include "core/base/escaping.h"
#include "core/report/atomicwrite.h"
#include "core/report/csvexport.h"
#include "widgets/charts/chartview.h"
#include "widgets/charts/legend.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace rundiff {
namespace {

constexpr int exportMargin = 10;

struct ExportLayout {
    QSize size;
    QRect caption;
    QPoint legend;
    std::vector<QRect> cells;
    QRect heatMap;
};

/// Tall enough to label each row, up to 60 rows.
int computeHeatMapHeight(const ChartExport& chartExport)
{
    if (!chartExport.heatMap) {
        return 0;
    }
    if (!chartExport.size.isEmpty()) {
        return chartExport.charts.empty() ? chartExport.size.height() : chartExport.size.height() / 2;
    }
    const auto& rows = chartExport.heatMapZoom.rows;
    const std::int64_t count = rows ? std::llround(rows->getSpan()) : chartExport.heatMap->getRowCount();
    return HeatMapRenderer::computeHeight(std::clamp<std::int64_t>(count, 6, 60), QApplication::font());
}

ExportLayout computeExportLayout(const ChartExport& chartExport)
{
    const int count = std::max(1, static_cast<int>(chartExport.charts.size()));
    const int columnCount = std::min(static_cast<int>(std::ceil(std::sqrt(count))), 3 + count / 24);
    const int rowCount = (static_cast<int>(chartExport.charts.size()) + columnCount - 1) / columnCount;
    const QSize cell = count == 1 ? QSize(900, 520) : QSize(560, 380);
    const int width = chartExport.size.isEmpty() ? columnCount * (cell.width() + exportMargin) + exportMargin
                                                 : chartExport.size.width();
    const QFontMetrics metrics(QApplication::font());

    ExportLayout layout{.caption = {exportMargin, exportMargin, width - 2 * exportMargin, 0}};
    if (!chartExport.caption.isEmpty()) {
        layout.caption.setHeight(metrics.boundingRect(layout.caption, Qt::TextWordWrap, chartExport.caption).height() +
                                 exportMargin / 2);
    }
    layout.legend = {exportMargin, layout.caption.top() + layout.caption.height()};
    const int top =
        layout.legend.y() +
        (rowCount > 0
             ? layOutLegend(chartExport.plottedRuns, metrics, width - 2 * exportMargin).back().bottom() + exportMargin
             : 0);
    const int heatMapHeight = computeHeatMapHeight(chartExport);
    layout.size = {width, chartExport.size.isEmpty() ? top + rowCount * (cell.height() + exportMargin) + heatMapHeight
                                                     : chartExport.size.height()};
    layout.heatMap = {QPoint(0, std::max(top, layout.size.height() - heatMapHeight)),
                      QRect({}, layout.size).bottomRight()};
    const QSize pitch((width - exportMargin) / columnCount, (layout.heatMap.top() - top) / std::max(rowCount, 1));
    if (pitch.width() < 140 || (rowCount > 0 && pitch.height() < 120) ||
        (chartExport.heatMap && layout.heatMap.height() < HeatMapRenderer::computeHeight(2, QApplication::font()))) {
        throw Error(
            translate("ChartExport",
                      "The image size %1x%2 is too small for these charts. Increase --size or plot fewer metrics.")
                .arg(width, layout.size.height()));
    }
    for (int i = 0; i < std::ssize(chartExport.charts); ++i) {
        layout.cells.emplace_back(
            QPoint(exportMargin + i % columnCount * pitch.width(), top + i / columnCount * pitch.height()),
            pitch - QSize(exportMargin, exportMargin));
    }
    return layout;
}

void paintChartExport(QPaintDevice& device, const ChartExport& chartExport, const ExportLayout& layout)
{
    const QPalette palette = makePalette(Theme::Light);
    QPainter painter(&device);
    painter.fillRect(QRect({}, layout.size), palette.base());
    painter.setFont(QApplication::font());
    painter.setPen(palette.color(QPalette::Text));
    painter.drawText(layout.caption, Qt::TextWordWrap, chartExport.caption);
    if (chartExport.heatMap) {
        HeatMapRenderer(chartExport.heatMap, chartExport.heatMapZoom, layout.heatMap, painter.font(), palette,
                        device.devicePixelRatio())
            .paintHeatMap(painter);
    }
    painter.translate(layout.legend);
    if (!chartExport.charts.empty()) {
        paintLegend(painter, chartExport.plottedRuns, layout.caption.width(), {}, palette);
    }
    painter.translate(-layout.legend);

    SharedChartState chartState;
    chartState.setView(chartExport.view);
    chartState.setMarkers(chartExport.markers);
    for (std::size_t i = 0; i < chartExport.charts.size(); ++i) {
        ChartView view(chartState, chartExport.charts[i].first);
        view.setPalette(palette);
        view.setAttribute(Qt::WA_DontShowOnScreen);
        view.resize(layout.cells[i].size());
        // A widget receives its resize event only when it is shown.
        view.show();
        view.setFigure(chartExport.charts[i].second);
        view.renderChart(painter, layout.cells[i]);
    }
}

QString getImageFormat(const QString& file)
{
    return QFileInfo(file).suffix().toLower();
}

} // namespace

QStringList getImageFilters()
{
    return {QCoreApplication::translate("ChartExport", "PNG image (*.png)"),
            QCoreApplication::translate("ChartExport", "SVG image (*.svg)"),
            QCoreApplication::translate("ChartExport", "PDF document (*.pdf)")};
}

QImage renderImage(const ChartExport& chartExport, double pixelRatio)
{
    const ExportLayout layout = computeExportLayout(chartExport);
    QImage image(layout.size * pixelRatio, QImage::Format_RGB32);
    if (image.isNull()) {
        throw Error(
            translate("ChartExport", "Cannot allocate an image of %1x%2 pixels. Reduce the size or plot fewer metrics.")
                .arg(layout.size.width(), layout.size.height()));
    }
    image.setDevicePixelRatio(pixelRatio);
    paintChartExport(image, chartExport, layout);
    return image;
}

void validateImagePath(const QString& file)
{
    if (!QStringList{"png", "svg", "pdf"}.contains(getImageFormat(file))) {
        throw Error(
            translate("ChartExport", "%1: the file extension must be .png, .svg or .pdf.").arg(file.toStdString()));
    }
}

void saveImage(const ChartExport& chartExport, const QString& file, double pixelRatio)
{
    validateImagePath(file);
    const ExportLayout layout = computeExportLayout(chartExport);
    // Use the screen's DPI, at which text was measured.
    const int dotsPerInch = QImage(1, 1, QImage::Format_RGB32).logicalDpiY();
    saveFile(file, [&](QIODevice& out) {
        if (getImageFormat(file) == "png") {
            renderImage(chartExport, pixelRatio).save(&out, "PNG");
        } else if (getImageFormat(file) == "svg") {
            // The default SVG version ignores clipping. Version 1.1 keeps stale clip regions, which hide half the
            // chart.
            QSvgGenerator svg;
            QBuffer xml;
            svg.setOutputDevice(&xml);
            svg.setResolution(dotsPerInch);
            svg.setSize(layout.size);
            svg.setViewBox(QRect({}, layout.size));
            paintChartExport(svg, chartExport, layout);
            // QSvgGenerator copies control characters from names, which XML forbids.
            out.write(QByteArray::fromStdString(escapeUnprintable(xml.data().toStdString(), "\n")));
        } else {
            QPdfWriter pdf(&out);
            pdf.setResolution(dotsPerInch);
            pdf.setPageSize(QPageSize(QSizeF(layout.size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
            pdf.setPageMargins({});
            paintChartExport(pdf, chartExport, layout);
        }
    });
}

void writeCsv(std::ostream& out, const Figure& figure)
{
    writeCsvHeader(out);
    for (const Line& line : figure.lines) {
        for (const LineMember& member : line.source.members) {
            writeCsvRows(out, member.run, member.series->name, member.series->points);
        }
    }
}

void saveCsv(const Figure& figure, const QString& file)
{
    std::ostringstream text;
    writeCsv(text, figure);
    saveText(file, text.view());
}

} // namespace rundiff

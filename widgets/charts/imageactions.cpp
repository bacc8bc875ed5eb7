#include "widgets/charts/imageactions.h"

#include "widgets/dialogs/prompts.h"
#include "widgets/state/appcontroller.h"

#include <QApplication>
#include <QClipboard>

namespace rundiff {

namespace {

/// Exported images are rendered for high-DPI screens, regardless of the current screen.
constexpr double exportPixelRatio = 2;

} // namespace

void copyImageToClipboard(AppController& controller, const ChartExport& chartExport)
{
    controller.tryAction([&] { QApplication::clipboard()->setImage(renderImage(chartExport, exportPixelRatio)); });
}

void promptSaveImage(QWidget* parent, const QString& defaultName, AppController& controller,
                     const ChartExport& chartExport)
{
    promptSaveFile(parent, defaultName, getImageFilters(), [&controller, chartExport](const QString& file) {
        controller.tryAction([&] { saveImage(chartExport, file, exportPixelRatio); });
    });
}

} // namespace rundiff

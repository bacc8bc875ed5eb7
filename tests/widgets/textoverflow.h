// Finds text that overflows its widget.
#pragma once

#include <QStringList>

class QWidget;

namespace rundiff::test {

/// One entry per visible child of `window` whose text is clipped. Run names may be elided; fixed labels may not.
QStringList findOverflowingTexts(QWidget& window);

} // namespace rundiff::test

#include "widgets/panes/welcomepage.h"

#include <QAction>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>

namespace rundiff {

QWidget* makeWelcomePage(QAction* openDirectoryAction, QAction* demoAction)
{
    auto* page = new QWidget;
    page->setObjectName("welcome");
    auto* column = new QVBoxLayout(page);
    const auto addText = [&](const QString& text) {
        auto* label = new QLabel(text);
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        column->addWidget(label);
        return label;
    };
    const auto addButton = [&](QAction* action, const QString& explanation) {
        auto* button = new QPushButton(action->iconText());
        button->setObjectName(action->objectName());
        button->setMinimumSize(200, 34);
        QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
        column->addSpacing(24);
        column->addWidget(button, 0, Qt::AlignCenter);
        addText(explanation);
    };
    column->addStretch(2);
    addText({})->setPixmap(QIcon(":/icons/rundiff.svg").pixmap(80));
    QFont titleFont = page->font();
    titleFont.setPointSizeF(1.7 * page->fontInfo().pointSizeF());
    addText(QCoreApplication::translate("Welcome", "Find where two training runs diverge"))->setFont(titleFont);
    addButton(openDirectoryAction,
              QCoreApplication::translate("Welcome", "Or drop log directories and files here to import their runs."));
    addButton(demoAction,
              QCoreApplication::translate("Welcome", "Trains three small runs on this machine, in a few seconds:\n"
                                                     "a baseline, an identical rerun, and a rerun that diverges."));
    column->addStretch(3);
    return page;
}

} // namespace rundiff

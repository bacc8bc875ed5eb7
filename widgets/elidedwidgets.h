// A label, a button and a combo box that elide long text, such as run names that differ only at the end.
#pragma once

#include "widgets/plaintext.h"

#include <QComboBox>
#include <QPushButton>
#include <QStyleOptionButton>
#include <QStylePainter>

namespace rundiff {

class ElidedLabel : public QLabel {
public:
    ElidedLabel(const char* name, Qt::TextElideMode mode) : m_mode(mode)
    {
        setObjectName(name);
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    /// The tooltip shows `text` unelided.
    void setFullText(const QString& text)
    {
        setText(text.simplified());
        setToolTip(toRichText(text));
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        style()->drawItemText(&painter, rect(), static_cast<int>(alignment()), palette(), isEnabled(),
                              fontMetrics().elidedText(text(), m_mode, width()), foregroundRole());
    }

private:
    Qt::TextElideMode m_mode;
};

class ElidedButton : public QPushButton {
public:
    explicit ElidedButton(const char* name)
    {
        setObjectName(name);
        setMinimumWidth(1);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QStyleOptionButton option;
        initStyleOption(&option);
        const int availableWidth = style()->subElementRect(QStyle::SE_PushButtonContents, &option, this).width();
        option.text = fontMetrics().elidedText(option.text, Qt::ElideMiddle, availableWidth, Qt::TextShowMnemonic);
        QStylePainter(this).drawControl(QStyle::CE_PushButton, option);
    }
};

class ElidedComboBox : public QComboBox {
protected:
    void initStyleOption(QStyleOptionComboBox* option) const override
    {
        QComboBox::initStyleOption(option);
        const QRect editRect = style()->subControlRect(QStyle::CC_ComboBox, option, QStyle::SC_ComboBoxEditField, this);
        option->currentText = fontMetrics().elidedText(option->currentText, Qt::ElideMiddle, editRect.width() - 2);
    }
};

} // namespace rundiff

// Users' text, shown as it is where Qt would read markup in it.
#ifndef fieldtensor_Text_h
#define fieldtensor_Text_h

#include <QApplication>
#include <QLabel>
#include <QPalette>

namespace fieldtensor
{

inline QString PlainToolTip(const QString& text)
{
  return "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

inline QString PlainMenuText(QString text)
{
  return text.replace('&', "&&").replace('\t', ' ');
}

// A message's first line has the place and the cause; the others draw the place.
inline QString FirstLine(const QString& message)
{
  return message.section('\n', 0, 0);
}

// The one of two colours that can be read on the palette's background.
inline QColor Legible(const QPalette& palette, QRgb onLight, QRgb onDark)
{
  return palette.color(QPalette::Base).lightness() < 128 ? onDark : onLight;
}

inline QColor ErrorColor(const QPalette& palette)
{
  return Legible(palette, 0xc01c28, 0xff8a80);
}

// A label that wraps, and never widens the panel.
inline QLabel* NewMessageLabel(const char* name, QWidget* parent)
{
  auto* label = new QLabel(parent);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  label->setMinimumWidth(1);
  return label;
}

// Only a style sheet overrides the one that ParaView gives to read-only properties.
inline void ShowMessage(QLabel* label, const QString& text, bool isError)
{
  const QPalette palette = QApplication::palette();
  const QColor color = isError ? ErrorColor(palette) : palette.color(QPalette::WindowText);
  label->setStyleSheet("QLabel { background: transparent; color: " + color.name() + " }");
  label->setText(text);
}

}

#endif

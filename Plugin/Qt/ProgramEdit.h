// A text box for a program, with highlighting, completion and a mark for an error.
#ifndef fieldtensor_ProgramEdit_h
#define fieldtensor_ProgramEdit_h

#include "FilterInput.h"

#include <fieldtensor/language.h>

#include <QPlainTextEdit>

class QCompleter;
class QStandardItemModel;

namespace fieldtensor
{

class ProgramEdit : public QPlainTextEdit
{
  Q_OBJECT
  Q_PROPERTY(QString program READ program)
  Q_PROPERTY(QString stored READ stored WRITE setStored NOTIFY programChanged)
  Q_PROPERTY(QString markedText READ markedText)
  Q_PROPERTY(QString completions READ completions)
  Q_PROPERTY(int clippedWidth READ clippedWidth)

public:
  ProgramEdit(const FilterInput* input, QWidget* parent);

  QString program() const;

  // The program as the filter's property holds it.
  QString stored() const;
  void setStored(const QString& text);

  // Replaces the selection.
  void insertName(const QString& spelling);

  // Takes the selection as the argument, and leaves the cursor between the brackets.
  void insertCall(const QString& function);

  // Underlines the place of the error, if it has one.
  void mark(const ften_error& error);
  void selectMarked();
  QString markedText() const;

  // What the popup offers, one to a line.
  QString completions() const;

  // How much of the editor lies beyond the dock's edge.
  int clippedWidth() const { return this->width() - this->visibleRegion().boundingRect().width(); }

Q_SIGNALS:
  void programChanged();
  void editingFinished();

protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool focusNextPrevChild(bool next) override;
  void focusOutEvent(QFocusEvent* event) override;

private:
  class Highlighter;

  void onTextChanged();
  void fitHeight();
  QTextCursor nameBeforeCursor() const;
  void offerCompletions(bool isAsked);
  void complete(const QModelIndex& choice);

  const FilterInput* Input;
  Highlighter* Colors;
  QStandardItemModel* Choices;
  QCompleter* Completer;
  QString Known;
};

}

#endif

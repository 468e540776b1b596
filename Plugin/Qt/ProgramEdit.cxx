#include "ProgramEdit.h"

#include "Language.h"
#include "Text.h"

#include <QAbstractItemView>
#include <QAbstractTextDocumentLayout>
#include <QCompleter>
#include <QFontDatabase>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include <algorithm>

namespace fieldtensor
{
namespace
{

constexpr int FewestLines = 6;
constexpr int MostLines = 24;

enum Role
{
  SpellingRole = Qt::UserRole,
  IsFunctionRole
};

bool AsksForCompletion(const QKeyEvent* key)
{
  return key->key() == Qt::Key_Space && key->modifiers() == Qt::ControlModifier;
}

// The names that stand before `=`, which in most programs are those that it defines.
QStringList AssignedNames(const QString& text)
{
  QStringList names;
  const std::vector<Token> tokens = Tokens(text);
  const auto textOf = [&](const Token& token)
  { return text.mid(token.Start, token.End - token.Start); };
  for (size_t i = 1; i < tokens.size(); ++i)
  {
    const ften_span_kind kind = tokens[i - 1].Kind;
    if ((kind == FTEN_SPAN_NAME || kind == FTEN_SPAN_QUOTED_NAME) && textOf(tokens[i]) == "=")
    {
      names << textOf(tokens[i - 1]);
    }
  }
  return names;
}

}

// A comment can span lines, so it reads the tokens of the whole program.
class ProgramEdit::Highlighter : public QSyntaxHighlighter
{
public:
  explicit Highlighter(ProgramEdit* edit)
    : QSyntaxHighlighter(edit->document())
    , Edit(edit)
  {
  }

  std::vector<Token> All;

protected:
  void highlightBlock(const QString& line) override
  {
    const int start = this->currentBlock().position();
    auto token = std::partition_point(
      this->All.begin(), this->All.end(), [&](const Token& each) { return each.End <= start; });
    for (; token != this->All.end() && token->Start < start + line.size(); ++token)
    {
      const int first = std::max(token->Start, start);
      this->setFormat(first - start, token->End - first, this->formatOf(token->Kind));
    }
  }

private:
  QTextCharFormat formatOf(ften_span_kind kind) const
  {
    const QPalette& palette = this->Edit->palette();
    QTextCharFormat style;
    switch (kind)
    {
      case FTEN_SPAN_COMMENT:
        style.setForeground(Legible(palette, 0x6a737d, 0x9aa5b1));
        break;
      case FTEN_SPAN_NUMBER:
        style.setForeground(Legible(palette, 0xa04a00, 0xffb86c));
        break;
      case FTEN_SPAN_KEYWORD:
        style.setForeground(Legible(palette, 0x8031a7, 0xd9a7ff));
        style.setFontWeight(QFont::Bold);
        break;
      case FTEN_SPAN_FUNCTION:
        style.setForeground(Legible(palette, 0x0b57c2, 0x82b8ff));
        break;
      case FTEN_SPAN_QUOTED_NAME:
        style.setForeground(Legible(palette, 0x14732d, 0x8fdc9a));
        break;
      case FTEN_SPAN_INVALID:
        style.setForeground(ErrorColor(palette));
        break;
      default:
        break;
    }
    return style;
  }

  const ProgramEdit* Edit;
};

ProgramEdit::ProgramEdit(const FilterInput* input, QWidget* parent)
  : QPlainTextEdit(parent)
  , Input(input)
  , Colors(new Highlighter(this))
  , Choices(new QStandardItemModel(this))
  , Completer(new QCompleter(this->Choices, this))
{
  this->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  this->setTabChangesFocus(true);
  this->Completer->setWidget(this);
  this->Completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  this->Completer->setMaxVisibleItems(10);
  this->Completer->popup()->setFont(this->font());
  this->Completer->popup()->setIconSize(QSize(1, 1) * this->fontMetrics().ascent());
  connect(this->Completer, qOverload<const QModelIndex&>(&QCompleter::activated), this,
    &ProgramEdit::complete);
  connect(this, &QPlainTextEdit::textChanged, this, &ProgramEdit::onTextChanged);
  connect(this->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged,
    this, &ProgramEdit::fitHeight, Qt::QueuedConnection);
  this->fitHeight();
}

// toPlainText would turn a no-break space in a quoted name into a space.
QString ProgramEdit::program() const
{
  return this->document()
    ->toRawText()
    .replace(QChar::ParagraphSeparator, '\n')
    .replace(QChar::LineSeparator, '\n');
}

// ParaView's trace and Python state put several lines in triple quotes, which a last quote breaks.
QString ProgramEdit::stored() const
{
  const QString text = this->program();
  return text.contains('\n') && text.endsWith('"') ? text + '\n' : text;
}

void ProgramEdit::setStored(const QString& text)
{
  if (text != this->stored())
  {
    this->setPlainText(text);
  }
}

// Qt also reports a change of colours as a change of text.
void ProgramEdit::onTextChanged()
{
  const QString text = this->program();
  if (text != this->Known)
  {
    this->Known = text;
    this->Colors->All = Tokens(text);
    this->Colors->rehighlight();
    Q_EMIT this->programChanged();
  }
}

void ProgramEdit::fitHeight()
{
  // Qt wraps a block only when asked for its size, so the document's line count is too low.
  const int line = this->fontMetrics().lineSpacing();
  qreal needed = line;
  for (QTextBlock block = this->document()->begin(); block.isValid() && needed < MostLines * line;
       block = block.next())
  {
    needed += this->blockBoundingRect(block).height();
  }
  this->setFixedHeight(std::clamp(qRound(needed), FewestLines * line, MostLines * line) +
    2 * (this->frameWidth() + qRound(this->document()->documentMargin())));
}

void ProgramEdit::insertName(const QString& spelling)
{
  this->insertPlainText(spelling);
  this->setFocus();
}

void ProgramEdit::insertCall(const QString& function)
{
  this->insertName(function + '(' + this->textCursor().selectedText() + ')');
  this->moveCursor(QTextCursor::PreviousCharacter);
}

void ProgramEdit::mark(const ften_error& error)
{
  if (error.status == FTEN_OK || error.line == 0)
  {
    this->setExtraSelections({});
    return;
  }
  // The library counts characters, where Qt counts UTF-16 units.
  const QString text = this->program();
  const auto skip = [&](int position, int characters)
  {
    for (; characters > 0 && position < text.size(); --characters)
    {
      position += text[position].isHighSurrogate() ? 2 : 1;
    }
    return position;
  };
  int start = 0;
  for (int line = 1; line < error.line; ++line)
  {
    start = text.indexOf('\n', start) + 1;
  }
  start = skip(start, error.column - 1);
  int end = skip(start, error.length);
  if (end == start) // something is missing, so mark what it should follow
  {
    for (const Token& token : Tokens(text.left(start)))
    {
      if (token.Kind != FTEN_SPAN_COMMENT)
      {
        start = token.Start;
        end = token.End;
      }
    }
  }

  QTextEdit::ExtraSelection place{ QTextCursor(this->document()), {} };
  place.cursor.setPosition(start);
  place.cursor.setPosition(end, QTextCursor::KeepAnchor);
  place.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  place.format.setUnderlineColor(ErrorColor(this->palette()));
  place.format.setBackground(Legible(this->palette(), 0xffdcdc, 0x5c2426));
  this->setExtraSelections({ place });
}

void ProgramEdit::selectMarked()
{
  if (!this->extraSelections().isEmpty())
  {
    this->setTextCursor(this->extraSelections().first().cursor);
  }
}

QString ProgramEdit::markedText() const
{
  return this->extraSelections().value(0).cursor.selectedText();
}

QString ProgramEdit::completions() const
{
  QStringList lines;
  for (int i = 0; this->Completer->popup()->isVisible() && i < this->Choices->rowCount(); ++i)
  {
    lines << this->Choices->item(i)->text();
  }
  return lines.join('\n');
}

// It selects the name that is being typed. It is null in a comment or a number.
QTextCursor ProgramEdit::nameBeforeCursor() const
{
  QTextCursor cursor = this->textCursor();
  const int position = cursor.position();
  cursor.clearSelection();
  const std::vector<Token> tokens = Tokens(this->program().left(position));
  if (!tokens.empty() && tokens.back().End == position && tokens.back().Kind != FTEN_SPAN_OPERATOR)
  {
    if (tokens.back().Kind == FTEN_SPAN_COMMENT || tokens.back().Kind == FTEN_SPAN_NUMBER)
    {
      return {};
    }
    cursor.setPosition(tokens.back().Start, QTextCursor::KeepAnchor);
  }
  return cursor;
}

void ProgramEdit::offerCompletions(bool isAsked)
{
  QAbstractItemView* popup = this->Completer->popup();
  const QTextCursor name = this->nameBeforeCursor();
  const QString typed = name.selectedText();
  bool isWhole = false;
  QStringList offered;
  const auto offer = [&](const QString& spelling, const QString& label, const QString& tip,
                       const QIcon& icon, bool isFunction)
  {
    const bool lacksQuote = spelling.startsWith('"') && !typed.startsWith('"');
    const bool addsQuote = typed.startsWith('"') && !spelling.startsWith('"') && !isFunction;
    if (!spelling.mid(lacksQuote).startsWith(typed.mid(addsQuote), Qt::CaseInsensitive) ||
      offered.contains(label))
    {
      return;
    }
    isWhole |= spelling == typed && !isFunction;
    offered << label;
    auto* item = new QStandardItem(icon, label);
    item->setToolTip(PlainToolTip(tip));
    item->setData(spelling, SpellingRole);
    item->setData(isFunction, IsFunctionRole);
    this->Choices->insertRow(spelling == typed ? 0 : this->Choices->rowCount(), item);
  };

  this->Choices->clear();
  if (!name.isNull() && (isAsked || !typed.isEmpty()))
  {
    for (const FilterInput::Array& array : this->Input->arrays())
    {
      offer(Spelling(array.Name), Spelling(array.Name), array.description(), array.icon(), false);
    }
    const QString before = this->program().left(name.selectionStart());
    const auto statement = std::max(before.lastIndexOf('\n'), before.lastIndexOf(';')) + 1;
    for (const QString& own : AssignedNames(before.left(statement)))
    {
      offer(own, own, tr("Defined above"), {}, false);
    }
    std::vector<ften_word> words = Words();
    std::stable_sort(words.begin(), words.end(),
      [](const ften_word& a, const ften_word& b) { return qstrcmp(a.name, b.name) < 0; });
    for (const ften_word& word : words)
    {
      const bool isFunction = word.kind == FTEN_WORD_FUNCTION;
      offer(word.name, isFunction ? word.signature : word.name, word.summary, {}, isFunction);
    }
  }
  // After a whole name, Enter must start a new line instead of taking a longer name.
  if (offered.isEmpty() || (isWhole && !isAsked))
  {
    popup->hide();
    return;
  }
  QTextCursor start = name;
  start.setPosition(name.selectionStart());
  QRect place = this->cursorRect(start);
  place.setWidth(popup->sizeHintForColumn(0) + popup->verticalScrollBar()->sizeHint().width() + 8);
  this->Completer->complete(place);
  popup->setCurrentIndex(popup->model()->index(0, 0));
}

void ProgramEdit::complete(const QModelIndex& choice)
{
  const QString spelling = choice.data(SpellingRole).toString();
  QTextCursor name = this->nameBeforeCursor();
  if (name.isNull())
  {
    return;
  }
  // A closing quote or an opening bracket that is there already is not written twice.
  const int end = name.selectionEnd();
  const QChar next = this->document()->characterAt(end);
  if (next == '"' && name.selectedText().startsWith('"'))
  {
    name.setPosition(name.selectionStart());
    name.setPosition(end + 1, QTextCursor::KeepAnchor);
  }
  this->setTextCursor(name);
  const bool opensCall = choice.data(IsFunctionRole).toBool() && next != '(';
  this->insertName(opensCall ? spelling + '(' : spelling);
}

bool ProgramEdit::event(QEvent* event)
{
  // ParaView has its own use for Ctrl+Space.
  if (event->type() == QEvent::ShortcutOverride &&
    AsksForCompletion(static_cast<QKeyEvent*>(event)))
  {
    event->accept();
    return true;
  }
  if (event->type() == QEvent::PaletteChange)
  {
    QMetaObject::invokeMethod(this->Colors, "rehighlight", Qt::QueuedConnection);
  }
  return QPlainTextEdit::event(event);
}

void ProgramEdit::keyPressEvent(QKeyEvent* event)
{
  QAbstractItemView* popup = this->Completer->popup();
  const int key = event->key();
  const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
  if (popup->isVisible() && (isEnter || key == Qt::Key_Tab || key == Qt::Key_Escape))
  {
    const QModelIndex choice = popup->currentIndex();
    popup->hide();
    if (key != Qt::Key_Escape)
    {
      this->complete(choice);
    }
  }
  else if (AsksForCompletion(event))
  {
    this->offerCompletions(true);
  }
  else if (isEnter) // with Shift, Qt would write a separator that is no line break
  {
    this->insertPlainText("\n");
    this->ensureCursorVisible();
  }
  else
  {
    const int before = this->textCursor().position();
    QPlainTextEdit::keyPressEvent(event);
    const bool isTyped = !event->text().isEmpty() && event->text().at(0).isPrint();
    if (isTyped || (popup->isVisible() && key == Qt::Key_Backspace))
    {
      this->offerCompletions(false);
    }
    else if (this->textCursor().position() != before)
    {
      popup->hide();
    }
  }
  event->accept();
}

// Tab takes a completion if there is one, and otherwise leaves the box.
bool ProgramEdit::focusNextPrevChild(bool next)
{
  return !this->Completer->popup()->isVisible() && QPlainTextEdit::focusNextPrevChild(next);
}

void ProgramEdit::focusOutEvent(QFocusEvent* event)
{
  QPlainTextEdit::focusOutEvent(event);
  if (event->reason() != Qt::PopupFocusReason)
  {
    Q_EMIT this->editingFinished();
  }
}

}

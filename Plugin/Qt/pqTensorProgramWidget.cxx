#include "pqTensorProgramWidget.h"

#include "Language.h"
#include "Preview.h"
#include "ProgramEdit.h"
#include "Text.h"

#include <pqCoreUtilities.h>
#include <pqTimer.h>
#include <vtkCommand.h>
#include <vtkDataSet.h>
#include <vtkSMProperty.h>
#include <vtkSMProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>

#include <QDir>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>

using namespace fieldtensor;

namespace
{

constexpr int CheckDelayMilliseconds = 300;
constexpr const char* BorderProperties[] = { "BorderX", "BorderY", "BorderZ" };

QMenu* AddMenuButton(QBoxLayout* row, const char* name, const QString& text, const QString& tip)
{
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setToolTip(tip);
  button->setFocusPolicy(Qt::TabFocus);
  button->setMinimumWidth(1); // the row must never widen the panel
  auto* menu = new QMenu(button);
  menu->setObjectName("Menu");
  menu->setToolTipsVisible(true);
  menu->setStyleSheet("QMenu { menu-scrollable: 1; }");
  button->setMenu(menu);
  row->addWidget(button);
  return menu;
}

QString Describe(const Preview& preview, bool isTable)
{
  QStringList outputs;
  for (const auto& [name, components, association] : preview.Outputs)
  {
    QStringList notes;
    if (components > 1)
    {
      notes << QObject::tr("%1 components").arg(components);
    }
    if (association != vtkDataObject::POINT && !isTable)
    {
      notes << (association == vtkDataObject::CELL ? QObject::tr("cell data")
                                                   : QObject::tr("field data"));
    }
    outputs << Spelling(name.c_str()) + (notes.isEmpty() ? "" : " (" + notes.join(", ") + ')');
  }
  QStringList lines = { QObject::tr("Makes %1.").arg(outputs.join(", ")) };
  for (const std::string& note : preview.Notes)
  {
    lines << QObject::tr("Note: %1.").arg(QString::fromStdString(note));
  }
  for (const std::string& warning : preview.Warnings)
  {
    lines << QObject::tr("Warning: %1").arg(FirstLine(warning.c_str()));
  }
  return lines.join('\n');
}

}

pqTensorProgramWidget::pqTensorProgramWidget(
  vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
  : pqPropertyWidget(proxy, parent)
  , Input(new FilterInput(proxy, this))
  , Edit(new ProgramEdit(this->Input, this))
  , Message(NewMessageLabel("Message", this))
{
  this->setShowLabel(false);
  this->setChangeAvailableAsChangeFinished(false);
  this->Edit->setObjectName("Edit");
  this->Edit->setAccessibleName(tr("Program"));
  this->Edit->setPlaceholderText(tr("Speed = mag(U)"));

  auto* buttons = new QHBoxLayout;
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(4);
  column->addLayout(buttons);
  column->addWidget(this->Edit);
  column->addWidget(this->Message);
  QMenu* arrays = AddMenuButton(buttons, "Arrays", tr("Arrays"), tr("Insert an input array"));
  connect(
    this->Input, &FilterInput::changed, this, [this, arrays] { this->listArrays(arrays); },
    Qt::QueuedConnection);
  this->listArrays(arrays);
  this->listFunctions(AddMenuButton(
    buttons, "Functions", tr("Functions"), tr("Insert a function, around the selected text")));
  this->listRecipes(AddMenuButton(buttons, "Recipes", tr("Recipes"), tr("Add an example program")));
  for (const QMenu* menu : this->findChildren<QMenu*>("Menu"))
  {
    connect(menu, &QMenu::aboutToHide, this->Edit, qOverload<>(&QWidget::setFocus));
  }

  auto* pause = new pqTimer(this);
  pause->setSingleShot(true);
  connect(pause, &QTimer::timeout, this, &pqTensorProgramWidget::check);
  connect(this->Edit, SIGNAL(programChanged()), pause, SLOT(start()));
  connect(this->Input, SIGNAL(changed()), pause, SLOT(start()));
  pqCoreUtilities::connect(proxy->GetProperty("ResultArrayName"),
    vtkCommand::UncheckedPropertyModifiedEvent, pause, SLOT(start()));
  connect(this->Edit, &ProgramEdit::editingFinished, this, &pqPropertyWidget::changeFinished);
  this->addPropertyLink(this->Edit, "stored", SIGNAL(programChanged()), property);
  pause->start(CheckDelayMilliseconds);
}

void pqTensorProgramWidget::listArrays(QMenu* menu)
{
  menu->clear();
  for (const FilterInput::Array& array : this->Input->arrays())
  {
    QAction* action = menu->addAction(array.icon(), PlainMenuText(array.Name), this,
      [this, array] { this->Edit->insertName(Spelling(array.Name)); });
    action->setToolTip(array.description());
  }
  if (menu->isEmpty())
  {
    menu->addAction(tr("The input has no arrays"))->setEnabled(false);
  }
}

void pqTensorProgramWidget::listFunctions(QMenu* menu)
{
  QMenu* group = nullptr;
  for (const ften_word& word : Words())
  {
    if (!group || group->objectName() != word.group)
    {
      group = menu->addMenu(PlainMenuText(word.group));
      group->setObjectName(word.group);
      group->setToolTipsVisible(true);
    }
    const bool isFunction = word.kind == FTEN_WORD_FUNCTION;
    QAction* action = group->addAction(PlainMenuText(word.signature), this,
      [this, word, isFunction]
      { isFunction ? this->Edit->insertCall(word.name) : this->Edit->insertName(word.name); });
    action->setToolTip(PlainToolTip(word.summary));
  }
}

// A recipe's first line is a comment with its title.
void pqTensorProgramWidget::listRecipes(QMenu* menu)
{
  for (const QFileInfo& entry : QDir(":/FieldTensor/Recipes").entryInfoList())
  {
    QFile file(entry.filePath());
    if (file.open(QIODevice::ReadOnly | QIODevice::Text))
    {
      const QString text = QString::fromUtf8(file.readAll()).trimmed();
      QAction* action = menu->addAction(PlainMenuText(FirstLine(text).mid(1).trimmed()), this,
        [this, text] { this->addRecipe(text); });
      action->setToolTip("<pre>" + text.toHtmlEscaped() + "</pre>");
    }
  }
}

// It selects an array that the input lacks, ready to be replaced from the Arrays menu.
void pqTensorProgramWidget::addRecipe(const QString& text)
{
  const QString before = this->Edit->program();
  this->Edit->moveCursor(QTextCursor::End);
  this->Edit->insertName(before.isEmpty() || before.endsWith('\n') ? text : '\n' + text);
  this->check();
  this->Edit->selectMarked();
}

void pqTensorProgramWidget::check()
{
  const QString text = this->Edit->program();
  const std::vector<Token> tokens = Tokens(text);
  const vtkSmartPointer<vtkDataSet> standIn = this->Input->standIn();
  const bool isBlank = std::all_of(tokens.begin(), tokens.end(),
    [](const Token& token) { return token.Kind == FTEN_SPAN_COMMENT; });
  if (isBlank || !standIn)
  {
    this->Edit->mark({});
    ShowMessage(this->Message,
      isBlank ? tr("Write name = formula, one to a line. Ctrl+Space completes a name.")
              : tr("The program is checked once the input has data."),
      false);
    return;
  }

  const std::string resultName =
    vtkSMUncheckedPropertyHelper(this->proxy(), "ResultArrayName").GetAsString();
  const std::string program = text.toStdString();
  ften_calculation calculation = {};
  calculation.program = program.c_str();
  calculation.is_table = this->proxy()->IsA("vtkSMTensorTableProxy");
  calculation.association = static_cast<ften_association_choice>(this->Input->attributeType() + 1);
  ften_compile_options& options = calculation.options;
  options.derivative_order =
    vtkSMUncheckedPropertyHelper(this->proxy(), "DerivativeOrder").GetAsInt();
  options.result_name = resultName.empty() ? "Result" : resultName.c_str();
  for (int axis = 0; axis < 3; ++axis)
  {
    options.borders[axis] = static_cast<ften_border>(
      vtkSMUncheckedPropertyHelper(this->proxy(), BorderProperties[axis]).GetAsInt());
  }
  const Preview preview(standIn, this->Input->meshKind(), calculation);
  const bool isError = preview.Error.status != FTEN_OK;
  this->Edit->mark(preview.Error);
  ShowMessage(this->Message,
    isError ? FirstLine(preview.Error.message) : Describe(preview, calculation.is_table), isError);
}

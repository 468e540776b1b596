#include "pqTensorArraysWidget.h"

#include "FilterInput.h"
#include "Text.h"

#include <pqCoreUtilities.h>
#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkSMProxy.h>
#include <vtkSMStringVectorProperty.h>

#include <QGridLayout>
#include <QListWidget>
#include <QToolButton>

#include <algorithm>

using namespace fieldtensor;

namespace
{

constexpr int ComponentsRole = Qt::UserRole;

}

pqTensorArraysWidget::pqTensorArraysWidget(
  vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
  : pqPropertyWidget(proxy, parent)
  , Input(new FilterInput(proxy, this))
  , List(new QListWidget(this))
  , Summary(NewMessageLabel("Summary", this))
{
  this->setProperty(property);
  this->setShowLabel(false);
  this->List->setObjectName("List");
  this->List->setAccessibleName(tr("Arrays"));
  this->List->setDragDropMode(QAbstractItemView::InternalMove);
  this->List->setFixedHeight(9 * this->fontMetrics().lineSpacing());

  // The buttons are on the left, because a narrow panel cuts off the right.
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(4);
  grid->addWidget(this->List, 0, 1, 3, 1);
  grid->addWidget(this->Summary, 3, 0, 1, 2);
  for (const int step : { -1, 1 })
  {
    auto* button = new QToolButton(this);
    button->setObjectName(step < 0 ? "Up" : "Down");
    button->setArrowType(step < 0 ? Qt::UpArrow : Qt::DownArrow);
    button->setToolTip(step < 0 ? tr("Move the array up") : tr("Move the array down"));
    grid->addWidget(button, step < 0 ? 0 : 1, 0);
    connect(button, &QToolButton::clicked, this, [this, step] { this->moveCurrent(step); });
  }

  connect(this->List, &QListWidget::itemChanged, this, &pqTensorArraysWidget::onEdited);
  connect(
    this->List->model(), &QAbstractItemModel::rowsMoved, this, &pqTensorArraysWidget::onEdited);
  connect(
    this->Input, &FilterInput::changed, this, [this] { this->list(this->chosen()); },
    Qt::QueuedConnection);
  pqCoreUtilities::connect(property, vtkCommand::ModifiedEvent, this, SLOT(reset()));
  this->pqTensorArraysWidget::reset();
}

void pqTensorArraysWidget::apply()
{
  std::vector<std::string> names;
  for (const QString& name : this->chosen())
  {
    names.push_back(name.toStdString());
  }
  vtkSMStringVectorProperty::SafeDownCast(this->property())->SetElements(names);
  pqPropertyWidget::apply();
}

void pqTensorArraysWidget::reset()
{
  QStringList names;
  for (const std::string& name :
    vtkSMStringVectorProperty::SafeDownCast(this->property())->GetElements())
  {
    names << QString::fromStdString(name);
  }
  this->list(names);
}

QStringList pqTensorArraysWidget::chosen() const
{
  QStringList names;
  for (int row = 0; row < this->List->count(); ++row)
  {
    if (this->List->item(row)->checkState() == Qt::Checked)
    {
      names << this->List->item(row)->text();
    }
  }
  return names;
}

// The chosen names come first, and stay even if the input has lost them.
void pqTensorArraysWidget::list(const QStringList& names)
{
  std::vector<FilterInput::Array> arrays = this->Input->arrays();
  QStringList rows = names;
  for (const FilterInput::Array& array : arrays)
  {
    if (array.Association != vtkDataObject::FIELD && !rows.contains(array.Name))
    {
      rows << array.Name;
    }
  }
  this->List->clear();
  for (const QString& name : rows)
  {
    auto* item = new QListWidgetItem(name);
    item->setCheckState(this->List->count() < names.size() ? Qt::Checked : Qt::Unchecked);
    const auto array = std::find_if(arrays.begin(), arrays.end(),
      [&](const auto& each)
      { return each.Name == name && each.Association != vtkDataObject::FIELD; });
    if (array == arrays.end())
    {
      item->setForeground(ErrorColor(this->palette()));
      item->setToolTip(tr("The input has no such array"));
    }
    else
    {
      item->setIcon(array->icon());
      item->setToolTip(array->description());
      item->setData(ComponentsRole, array->Components);
    }
    this->List->addItem(item);
  }
  this->summarize();
}

void pqTensorArraysWidget::moveCurrent(int step)
{
  const int row = this->List->currentRow();
  if (row >= 0 && row + step >= 0 && row + step < this->List->count())
  {
    this->List->insertItem(row + step, this->List->takeItem(row));
    this->List->setCurrentRow(row + step);
    this->onEdited();
  }
}

void pqTensorArraysWidget::onEdited()
{
  this->summarize();
  Q_EMIT this->changeAvailable();
}

// In the notation of Split Channels.
void pqTensorArraysWidget::summarize()
{
  QStringList parts;
  int first = 0;
  for (int row = 0; row < this->List->count(); ++row)
  {
    const QListWidgetItem* item = this->List->item(row);
    const int count = item->data(ComponentsRole).toInt();
    if (item->checkState() == Qt::Checked && count > 0)
    {
      parts << item->text() + '=' + QString::number(first) +
          (count > 1 ? ':' + QString::number(first + count) : QString());
      first += count;
    }
  }
  const QString hint = this->proxy()->IsA("vtkSMWriterProxy")
    ? tr("With none ticked, it writes what Stack Channels made, or else all arrays.")
    : tr("Tick arrays, and drag them into order.");
  this->Summary->setText(parts.isEmpty() ? hint : tr("Channels: %1").arg(parts.join("; ")));
}

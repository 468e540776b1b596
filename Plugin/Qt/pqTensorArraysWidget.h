// A list of the input's arrays, to tick and to put in order.
#ifndef pqTensorArraysWidget_h
#define pqTensorArraysWidget_h

#include <pqPropertyWidget.h>

class QLabel;
class QListWidget;

namespace fieldtensor
{
class FilterInput;
}

class pqTensorArraysWidget : public pqPropertyWidget
{
  Q_OBJECT

public:
  pqTensorArraysWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent);

  void apply() override;

public Q_SLOTS:
  void reset() override;

private:
  QStringList chosen() const;
  void list(const QStringList& names);
  void moveCurrent(int step);
  void onEdited();
  void summarize();

  fieldtensor::FilterInput* Input;
  QListWidget* List;
  QLabel* Summary;
};

#endif

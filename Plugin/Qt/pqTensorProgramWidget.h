// The panel's editor for Program: the text box, its menus, and what checking the text has found.
#ifndef pqTensorProgramWidget_h
#define pqTensorProgramWidget_h

#include <pqPropertyWidget.h>

class QLabel;
class QMenu;

namespace fieldtensor
{
class FilterInput;
class ProgramEdit;
}

class pqTensorProgramWidget : public pqPropertyWidget
{
  Q_OBJECT

public:
  pqTensorProgramWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent);

private:
  void listArrays(QMenu* menu);
  void listFunctions(QMenu* menu);
  void listRecipes(QMenu* menu);
  void addRecipe(const QString& text);
  void check();

  fieldtensor::FilterInput* Input;
  fieldtensor::ProgramEdit* Edit;
  QLabel* Message;
};

#endif

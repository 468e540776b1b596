// What the client knows of a filter's input. The data itself may be on a server.
#ifndef fieldtensor_FilterInput_h
#define fieldtensor_FilterInput_h

#include <fieldtensor/mesh.h>

#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <QIcon>
#include <QObject>

#include <vector>

class vtkDataSet;
class vtkEventQtSlotConnect;
class vtkPVArrayInformation;
class vtkPVDataInformation;
class vtkSMProxy;

namespace fieldtensor
{

class FilterInput : public QObject
{
  Q_OBJECT

public:
  FilterInput(vtkSMProxy* filter, QObject* parent);
  ~FilterInput() override;

  struct Array
  {
    QString Name;
    int Association;
    int Components;

    QIcon icon() const;
    QString description() const;
  };

  // The arrays of numbers that the filter's Attribute Type, applied or not, lets it read.
  std::vector<Array> arrays() const;

  // A dataset with the input's arrays and no samples. Null until the input has executed.
  vtkSmartPointer<vtkDataSet> standIn() const;

  ften_mesh_kind meshKind() const; // of the blocks, the one that most programs suit
  int attributeType() const;

Q_SIGNALS:
  void changed();

private Q_SLOTS:
  void watch();

private:
  vtkPVDataInformation* information() const;

  vtkSMProxy* Filter;
  vtkNew<vtkEventQtSlotConnect> Connections;
  vtkNew<vtkEventQtSlotConnect> SourceConnection;
};

}

#endif

/**
 * @class   vtkFieldTensorFilter
 * @brief   Base of the filters that pass their input through and add arrays to it
 *
 * The input is a dataset or composite data. After an error on any rank, the error is logged and the
 * output is the input. Under MPI every rank must execute the filter.
 */
#ifndef vtkFieldTensorFilter_h
#define vtkFieldTensorFilter_h

#include "vtkFieldTensorFiltersModule.h" // for the export macro

#include <vtkPassInputTypeAlgorithm.h>
#include <vtkSmartPointer.h>

#include <memory> // for std::unique_ptr
#include <string> // for std::string

class vtkMultiProcessController;

namespace fieldtensor
{
class Execution;
class Steps;
}

class VTKFIELDTENSORFILTERS_EXPORT vtkFieldTensorFilter : public vtkPassInputTypeAlgorithm
{
public:
  vtkTypeMacro(vtkFieldTensorFilter, vtkPassInputTypeAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * vtkDataObject::POINT, vtkDataObject::CELL, or -1 (the default) to go where the arrays are.
   */
  vtkSetClampMacro(AttributeType, int, -1, 1);
  vtkGetMacro(AttributeType, int);
  ///@}

  ///@{
  /**
   * "auto" (the default), "cpu", "cuda" or "cuda:N". Only "auto" falls back to the CPU.
   */
  vtkSetStdStringFromCharMacro(Device);
  vtkGetCharFromStdStringMacro(Device);
  ///@}

  ///@{
  /**
   * The ranks that run the filter together; the global controller by default.
   */
  void SetController(vtkMultiProcessController* controller);
  vtkGetObjectMacro(Controller, vtkMultiProcessController);
  ///@}

  /**
   * What the last execution did, as JSON.
   */
  vtkGetCharFromStdStringMacro(Report);

  /**
   * Its single-valued results, as JSON: a list of components under each name.
   */
  vtkGetCharFromStdStringMacro(Values);

  vtkTypeBool ProcessRequest(
    vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  using Superclass::ProcessRequest;

protected:
  vtkFieldTensorFilter();
  ~vtkFieldTensorFilter() override;

  /**
   * Makes the one call of the library, on every rank, and gives its ften_status.
   */
  virtual int Execute(fieldtensor::Execution& execution) = 0;

  /**
   * Whether that call may want other time steps than the output's.
   */
  virtual bool ReadsOtherSteps() { return false; }

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  int AttributeType = -1;
  std::string Device = "auto";
  vtkMultiProcessController* Controller = nullptr;

private:
  vtkFieldTensorFilter(const vtkFieldTensorFilter&) = delete;
  void operator=(const vtkFieldTensorFilter&) = delete;

  std::string Report;
  std::string Values;
  std::unique_ptr<fieldtensor::Steps> Steps;
  vtkSmartPointer<vtkInformation> UnfinishedRequest;
};

#endif

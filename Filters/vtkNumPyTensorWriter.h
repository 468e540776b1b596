/**
 * @class   vtkNumPyTensorWriter
 * @brief   Writes arrays of an image as one .npy tensor
 *
 * The components of the arrays become channels. A JSON file, named like the tensor with ".json"
 * added, keeps the axes, the geometry and the channel record. After a failure both files are as
 * they were. Under MPI every rank must call Write, and rank 0 writes the whole image.
 */
#ifndef vtkNumPyTensorWriter_h
#define vtkNumPyTensorWriter_h

#include "vtkFieldTensorFiltersModule.h" // for the export macro

#include <vtkDataObjectAlgorithm.h>
#include <vtkSmartPointer.h> // for vtkSmartPointer

#include <string> // for std::string
#include <vector> // for std::vector

class vtkMultiProcessController;

class VTKFIELDTENSORFILTERS_EXPORT vtkNumPyTensorWriter : public vtkDataObjectAlgorithm
{
public:
  static vtkNumPyTensorWriter* New();
  vtkTypeMacro(vtkNumPyTensorWriter, vtkDataObjectAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The .npy file to write.
   */
  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);
  ///@}

  ///@{
  /**
   * The arrays to write, in the order of the channels. With none, it writes the arrays that have a
   * channel record, or else all arrays of numbers but VTK's own.
   */
  void AddArray(const char* name);
  void ClearArrays();
  ///@}

  ///@{
  /**
   * vtkDataObject::POINT, vtkDataObject::CELL, or -1 (the default) to go where the arrays are.
   */
  vtkSetClampMacro(AttributeType, int, -1, 1);
  vtkGetMacro(AttributeType, int);
  ///@}

  ///@{
  /**
   * The axes of the tensor, slowest first; "NCZYX" by default.
   */
  vtkSetStdStringFromCharMacro(Axes);
  vtkGetCharFromStdStringMacro(Axes);
  ///@}

  ///@{
  /**
   * Whether to write every time step of the input, along N. Off by default.
   */
  vtkSetMacro(WriteAllTimeSteps, bool);
  vtkGetMacro(WriteAllTimeSteps, bool);
  vtkBooleanMacro(WriteAllTimeSteps, bool);
  ///@}

  ///@{
  /**
   * The ranks that write together; the global controller by default.
   */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController();
  ///@}

  /**
   * Updates the input and writes the files. It returns 1, or logs an error and returns 0.
   */
  int Write();

  /**
   * What the last Write did, as JSON; empty before the first.
   */
  vtkGetCharFromStdStringMacro(Report);

protected:
  vtkNumPyTensorWriter();
  ~vtkNumPyTensorWriter() override;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  std::string FileName;
  std::vector<std::string> Arrays;
  int AttributeType = -1;
  std::string Axes = "NCZYX";
  bool WriteAllTimeSteps = false;
  vtkSmartPointer<vtkMultiProcessController> Controller;
  std::string Report;

private:
  vtkNumPyTensorWriter(const vtkNumPyTensorWriter&) = delete;
  void operator=(const vtkNumPyTensorWriter&) = delete;

  // `pipeline` is the input's information, or null. No times stand for the current step.
  std::vector<double> GetTimesToWrite(vtkInformation* pipeline);
  bool WriteSteps(vtkInformation* pipeline, const std::vector<double>& times);
  vtkSmartPointer<vtkDataObject> UpdateInput(const double* time); // null after a failure

  // Only during UpdateInput.
  const double* RequestedTime = nullptr;
  vtkSmartPointer<vtkDataObject> Received;
};

#endif

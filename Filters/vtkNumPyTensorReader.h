/**
 * @class   vtkNumPyTensorReader
 * @brief   Reads .npy tensors as an image
 *
 * The N axis and the files of a series are time steps. Only the extent or piece that the pipeline
 * asks for is read. The JSON file that vtkNumPyTensorWriter leaves beside a tensor takes the place
 * of Axes, AttributeType, Origin and Spacing. After an error, which is logged, the output is empty.
 */
#ifndef vtkNumPyTensorReader_h
#define vtkNumPyTensorReader_h

#include "vtkFieldTensorFiltersModule.h" // for the export macro

#include <vtkImageAlgorithm.h>

#include <memory> // for std::unique_ptr
#include <string> // for std::string
#include <vector> // for std::vector

class VTKFIELDTENSORFILTERS_EXPORT vtkNumPyTensorReader : public vtkImageAlgorithm
{
public:
  static vtkNumPyTensorReader* New();
  vtkTypeMacro(vtkNumPyTensorReader, vtkImageAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The file, or the files of a series.
   */
  void AddFileName(const char* path);
  void ClearFileNames();
  ///@}

  ///@{
  /**
   * The axes of the tensor, slowest first, such as "ZYXC". Empty, the default, decides only what is
   * clear from the shape.
   */
  vtkSetStdStringFromCharMacro(Axes);
  vtkGetCharFromStdStringMacro(Axes);
  ///@}

  ///@{
  /**
   * The entry to read along the axis that Axes calls B; 0 by default.
   */
  vtkSetMacro(Sample, int);
  vtkGetMacro(Sample, int);
  ///@}

  ///@{
  /**
   * vtkDataObject::POINT (the default) or vtkDataObject::CELL.
   */
  vtkSetClampMacro(AttributeType, int, 0, 1);
  vtkGetMacro(AttributeType, int);
  ///@}

  ///@{
  /**
   * The geometry of the image; (0, 0, 0) and (1, 1, 1) by default.
   */
  vtkSetVector3Macro(Origin, double);
  vtkGetVector3Macro(Origin, double);
  vtkSetVector3Macro(Spacing, double);
  vtkGetVector3Macro(Spacing, double);
  ///@}

  /**
   * What this rank last read, as JSON; empty before the first update.
   */
  vtkGetCharFromStdStringMacro(Report);

protected:
  vtkNumPyTensorReader();
  ~vtkNumPyTensorReader() override;

  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  std::vector<std::string> FileNames;
  std::string Axes;
  int Sample = 0;
  int AttributeType = 0;
  double Origin[3] = { 0, 0, 0 };
  double Spacing[3] = { 1, 1, 1 };
  std::string Report;

private:
  vtkNumPyTensorReader(const vtkNumPyTensorReader&) = delete;
  void operator=(const vtkNumPyTensorReader&) = delete;

  struct vtkInternals;
  std::unique_ptr<vtkInternals> Internals;
};

#endif

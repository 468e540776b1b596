/**
 * @class   vtkApplyModel
 * @brief   Runs an ONNX model on arrays of a structured grid, tile by tile
 *
 * The answer is added as arrays. A finer or coarser one comes on a new image, without the input's
 * arrays. docs/models.md gives the rules.
 */
#ifndef vtkApplyModel_h
#define vtkApplyModel_h

#include "vtkFieldTensorFilter.h"

#include <vector> // for std::vector

struct ften_model_options;

namespace fieldtensor
{
struct Texts;
}

class VTKFIELDTENSORFILTERS_EXPORT vtkApplyModel : public vtkFieldTensorFilter
{
public:
  static vtkApplyModel* New();
  vtkTypeMacro(vtkApplyModel, vtkFieldTensorFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The .onnx file. It is read at each execution.
   */
  vtkSetStdStringFromCharMacro(Model);
  vtkGetCharFromStdStringMacro(Model);
  ///@}

  ///@{
  /**
   * The model's inputs, in the order of its channels.
   */
  void AddArray(const char* name);
  void ClearArrays();
  ///@}

  ///@{
  /**
   * The file of the scaling that the model was trained with. Empty by default.
   */
  vtkSetStdStringFromCharMacro(Scaling);
  vtkGetCharFromStdStringMacro(Scaling);
  ///@}

  ///@{
  /**
   * The axes of the model's input, such as "NCZYX". Empty, the default, follows its shape.
   */
  vtkSetStdStringFromCharMacro(Axes);
  vtkGetCharFromStdStringMacro(Axes);
  ///@}

  ///@{
  /**
   * The arrays to make of the answer's channels, such as "p=0; U=1:4". Empty by default.
   */
  vtkSetStdStringFromCharMacro(Outputs);
  vtkGetCharFromStdStringMacro(Outputs);
  ///@}

  ///@{
  /**
   * Added to the names of the inputs, or to those in Outputs. "_pred" by default.
   */
  vtkSetStdStringFromCharMacro(Suffix);
  vtkGetCharFromStdStringMacro(Suffix);
  ///@}

  ///@{
  /**
   * Samples in a tile with its halo: one value, or three for x, y and z. None, or 0, chooses it.
   */
  void AddTileSize(int size);
  void ClearTileSize();
  ///@}

  ///@{
  /**
   * Samples that a tile reads past each side of its answer, likewise. None, or -1, chooses it.
   */
  void AddHalo(int halo);
  void ClearHalo();
  ///@}

protected:
  vtkApplyModel() = default;
  ~vtkApplyModel() override = default;

  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int Execute(fieldtensor::Execution& execution) override;

  std::string Model;
  std::vector<std::string> Arrays;
  std::string Scaling;
  std::string Axes;
  std::string Outputs;
  std::string Suffix = "_pred";
  std::vector<int> TileSize;
  std::vector<int> Halo;

private:
  vtkApplyModel(const vtkApplyModel&) = delete;
  void operator=(const vtkApplyModel&) = delete;

  ften_model_options GetOptions(const fieldtensor::Texts& arrays) const;
};

#endif

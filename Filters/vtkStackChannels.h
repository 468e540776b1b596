/**
 * @class   vtkStackChannels
 * @brief   Joins arrays into the channels of one array
 *
 * Each component of each array becomes a channel, normalised if wished. A channel record in the
 * field data lets vtkSplitChannels undo it. Statistics span all blocks and ranks.
 */
#ifndef vtkStackChannels_h
#define vtkStackChannels_h

#include "vtkFieldTensorFilter.h"

#include <vector> // for std::vector

class VTKFIELDTENSORFILTERS_EXPORT vtkStackChannels : public vtkFieldTensorFilter
{
public:
  static vtkStackChannels* New();
  vtkTypeMacro(vtkStackChannels, vtkFieldTensorFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum ElementTypes
  {
    ELEMENT_AUTO,
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT64
  };

  enum Normalizations
  {
    NORMALIZE_NONE,
    NORMALIZE_STANDARD,
    NORMALIZE_MINMAX,
    NORMALIZE_AFFINE
  };

  ///@{
  /**
   * The arrays to join, in the order of the channels.
   */
  void AddArray(const char* name);
  void ClearArrays();
  ///@}

  ///@{
  /**
   * The name of the stacked array; "Channels" by default.
   */
  vtkSetStdStringFromCharMacro(ResultArrayName);
  vtkGetCharFromStdStringMacro(ResultArrayName);
  ///@}

  ///@{
  /**
   * ELEMENT_AUTO, the default, keeps a type that all arrays share if nothing is normalised.
   */
  vtkSetClampMacro(ElementType, int, ELEMENT_AUTO, ELEMENT_FLOAT64);
  vtkGetMacro(ElementType, int);
  ///@}

  ///@{
  /**
   * How each channel is scaled; NORMALIZE_NONE by default.
   */
  vtkSetClampMacro(Normalize, int, NORMALIZE_NONE, NORMALIZE_AFFINE);
  vtkGetMacro(Normalize, int);
  ///@}

  ///@{
  /**
   * NORMALIZE_AFFINE gives x * scale + bias. Each list has no value (scale 1, bias 0), one value,
   * or one per channel.
   */
  void AddScale(double scale);
  void ClearScale();
  void AddBias(double bias);
  void ClearBias();
  ///@}

protected:
  vtkStackChannels() = default;
  ~vtkStackChannels() override = default;

  void Execute(fieldtensor::Execution& execution) override;

  std::vector<std::string> Arrays;
  std::string ResultArrayName = "Channels";
  int ElementType = ELEMENT_AUTO;
  int Normalize = NORMALIZE_NONE;
  std::vector<double> Scale;
  std::vector<double> Bias;

private:
  vtkStackChannels(const vtkStackChannels&) = delete;
  void operator=(const vtkStackChannels&) = delete;
};

#endif

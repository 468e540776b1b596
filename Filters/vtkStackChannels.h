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

struct ften_scaling_fit;
struct ften_stack_options;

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

  enum StatisticsSpans
  {
    STATISTICS_THIS_STEP,
    STATISTICS_ALL_STEPS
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

  ///@{
  /**
   * Which time steps are measured; STATISTICS_THIS_STEP by default.
   */
  vtkSetClampMacro(Statistics, int, STATISTICS_THIS_STEP, STATISTICS_ALL_STEPS);
  vtkGetMacro(Statistics, int);
  ///@}

  ///@{
  /**
   * A formula that is 0 where samples are not to be measured. Empty by default.
   */
  vtkSetStdStringFromCharMacro(Mask);
  vtkGetCharFromStdStringMacro(Mask);
  ///@}

  ///@{
  /**
   * Those of the arrays that are left as they are.
   */
  void AddUnscaled(const char* name);
  void ClearUnscaled();
  ///@}

  ///@{
  /**
   * A saved scaling, or the JSON file beside a tensor, to use in place of Normalize.
   */
  vtkSetStdStringFromCharMacro(Scaling);
  vtkGetCharFromStdStringMacro(Scaling);
  ///@}

protected:
  vtkStackChannels() = default;
  ~vtkStackChannels() override;

  int Execute(fieldtensor::Execution& execution) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

  std::vector<std::string> Arrays;
  std::string ResultArrayName = "Channels";
  int ElementType = ELEMENT_AUTO;
  int Normalize = NORMALIZE_NONE;
  std::vector<double> Scale;
  std::vector<double> Bias;
  int Statistics = STATISTICS_THIS_STEP;
  std::string Mask;
  std::vector<std::string> Unscaled;
  std::string Scaling;

private:
  vtkStackChannels(const vtkStackChannels&) = delete;
  void operator=(const vtkStackChannels&) = delete;

  ften_stack_options GetScalingOptions();
  int GetWantedStep(vtkInformation* input);
  void ForgetStatistics();

  ften_scaling_fit* AllSteps = nullptr;
};

#endif

/**
 * @class   vtkSplitChannels
 * @brief   Splits the channels of an array into arrays
 *
 * With the channel record of vtkStackChannels it restores names, types and units. Without one it
 * makes a scalar of each channel. Channels picks and names columns in either case.
 */
#ifndef vtkSplitChannels_h
#define vtkSplitChannels_h

#include "vtkFieldTensorFilter.h"

class VTKFIELDTENSORFILTERS_EXPORT vtkSplitChannels : public vtkFieldTensorFilter
{
public:
  static vtkSplitChannels* New();
  vtkTypeMacro(vtkSplitChannels, vtkFieldTensorFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * The array to split; "Channels" by default.
   */
  vtkSetStdStringFromCharMacro(Array);
  vtkGetCharFromStdStringMacro(Array);
  ///@}

  ///@{
  /**
   * The arrays to make, such as "p=0; U=1:4". Empty by default.
   */
  vtkSetStdStringFromCharMacro(Channels);
  vtkGetCharFromStdStringMacro(Channels);
  ///@}

  ///@{
  /**
   * Added to the name of each new array. Empty by default.
   */
  vtkSetStdStringFromCharMacro(Suffix);
  vtkGetCharFromStdStringMacro(Suffix);
  ///@}

  ///@{
  /**
   * Whether to undo the normalisation that the record holds. On by default.
   */
  vtkSetMacro(Denormalize, bool);
  vtkGetMacro(Denormalize, bool);
  vtkBooleanMacro(Denormalize, bool);
  ///@}

protected:
  vtkSplitChannels() = default;
  ~vtkSplitChannels() override = default;

  int Execute(fieldtensor::Execution& execution) override;

  std::string Array = "Channels";
  std::string Channels;
  std::string Suffix;
  bool Denormalize = true;

private:
  vtkSplitChannels(const vtkSplitChannels&) = delete;
  void operator=(const vtkSplitChannels&) = delete;
};

#endif

/**
 * @class   vtkTensorCalculator
 * @brief   Computes new point or cell arrays with a program of tensor math
 *
 * The program runs as fused kernels on the CPU or a CUDA GPU. Derivatives and neighbour reads get
 * their ghost layers by themselves. Field reductions span blocks and ranks.
 * docs/filters.md describes the properties, and docs/language.md the language.
 */
#ifndef vtkTensorCalculator_h
#define vtkTensorCalculator_h

#include "vtkFieldTensorFilter.h"

struct ften_calculation;
struct ften_session;

class VTKFIELDTENSORFILTERS_EXPORT vtkTensorCalculator : public vtkFieldTensorFilter
{
public:
  static vtkTensorCalculator* New();
  vtkTypeMacro(vtkTensorCalculator, vtkFieldTensorFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Engines
  {
    ENGINE_AUTO,
    ENGINE_INTERPRETER,
    ENGINE_COMPILED
  };

  enum Precisions
  {
    PRECISION_AUTO,
    PRECISION_FLOAT32,
    PRECISION_FLOAT64
  };

  enum Borders
  {
    BORDER_EDGE,
    BORDER_PERIODIC,
    BORDER_MIRROR,
    BORDER_ZERO,
    BORDER_PERIODIC_CLOSED,
    BORDER_REFLECT
  };

  ///@{
  /**
   * The program, as UTF-8. While it is empty the input passes through.
   */
  vtkSetStdStringFromCharMacro(Program);
  vtkGetCharFromStdStringMacro(Program);
  ///@}

  ///@{
  /**
   * Names a last expression that has no name; "Result" by default.
   */
  vtkSetStdStringFromCharMacro(ResultArrayName);
  vtkGetCharFromStdStringMacro(ResultArrayName);
  ///@}

  ///@{
  /**
   * One of Engines. All give the same values.
   */
  vtkSetClampMacro(CPUEngine, int, ENGINE_AUTO, ENGINE_COMPILED);
  vtkGetMacro(CPUEngine, int);
  ///@}

  ///@{
  /**
   * One of Precisions. The default follows the arrays that are read.
   */
  vtkSetClampMacro(Precision, int, PRECISION_AUTO, PRECISION_FLOAT64);
  vtkGetMacro(Precision, int);
  ///@}

  ///@{
  /**
   * What lies outside the whole grid along each axis: one of Borders.
   */
  vtkSetClampMacro(BorderX, int, BORDER_EDGE, BORDER_REFLECT);
  vtkGetMacro(BorderX, int);
  vtkSetClampMacro(BorderY, int, BORDER_EDGE, BORDER_REFLECT);
  vtkGetMacro(BorderY, int);
  vtkSetClampMacro(BorderZ, int, BORDER_EDGE, BORDER_REFLECT);
  vtkGetMacro(BorderZ, int);
  ///@}

  ///@{
  /**
   * The order of derivatives on structured meshes: 2 (the default), 4 or 6.
   */
  vtkSetMacro(DerivativeOrder, int);
  vtkGetMacro(DerivativeOrder, int);
  ///@}

  ///@{
  /**
   * Whether the values on surface blocks join the derivatives of the cells that they bound; on by
   * default.
   */
  vtkSetMacro(UseBoundaryPatches, bool);
  vtkGetMacro(UseBoundaryPatches, bool);
  vtkBooleanMacro(UseBoundaryPatches, bool);
  ///@}

  ///@{
  /**
   * Whether to write ReplacementValue in place of NaN and infinity; off by default.
   */
  vtkSetMacro(ReplaceInvalidResults, bool);
  vtkGetMacro(ReplaceInvalidResults, bool);
  vtkBooleanMacro(ReplaceInvalidResults, bool);
  vtkSetMacro(ReplacementValue, double);
  vtkGetMacro(ReplacementValue, double);
  ///@}

  ///@{
  /**
   * Whether inputs stay on the GPU until they or their dataset are modified; on by default.
   */
  vtkSetMacro(KeepOnDevice, bool);
  vtkGetMacro(KeepOnDevice, bool);
  vtkBooleanMacro(KeepOnDevice, bool);
  ///@}

  /**
   * The source of the compiled kernels that the last execution ran on this rank.
   */
  vtkGetCharFromStdStringMacro(GeneratedCode);

protected:
  vtkTensorCalculator();
  ~vtkTensorCalculator() override;

  /**
   * The call of the library that a subclass replaces. It gives a ften_status.
   */
  virtual int Calculate(
    ften_session* session, const ften_calculation& calculation, fieldtensor::Execution& execution);

  bool ReadsOtherSteps() override;
  int Execute(fieldtensor::Execution& execution) override;
  int RequestInformation(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;

private:
  vtkTensorCalculator(const vtkTensorCalculator&) = delete;
  void operator=(const vtkTensorCalculator&) = delete;

  std::string Program;
  std::string ResultArrayName = "Result";
  int CPUEngine = ENGINE_AUTO;
  int Precision = PRECISION_AUTO;
  int BorderX = BORDER_EDGE;
  int BorderY = BORDER_EDGE;
  int BorderZ = BORDER_EDGE;
  int DerivativeOrder = 2;
  bool UseBoundaryPatches = true;
  bool ReplaceInvalidResults = false;
  double ReplacementValue = 0;
  bool KeepOnDevice = true;
  std::string GeneratedCode;

  ften_session* Session = nullptr;
};

#endif

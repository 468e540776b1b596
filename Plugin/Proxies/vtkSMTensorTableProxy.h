/**
 * @class   vtkSMTensorTableProxy
 * @brief   Opens a Tensor Table in the view that suits its rows
 *
 * A hint in XML names one view for good, but this one depends on the program. A new chart plots the
 * other columns against the first.
 */
#ifndef vtkSMTensorTableProxy_h
#define vtkSMTensorTableProxy_h

#include "vtkFieldTensorProxiesModule.h" // for the export macro

#include <vtkSMSourceProxy.h>

class VTKFIELDTENSORPROXIES_EXPORT vtkSMTensorTableProxy : public vtkSMSourceProxy
{
public:
  static vtkSMTensorTableProxy* New();
  vtkTypeMacro(vtkSMTensorTableProxy, vtkSMSourceProxy);

protected:
  vtkSMTensorTableProxy();
  ~vtkSMTensorTableProxy() override = default;

  void AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) override;

private:
  vtkSMTensorTableProxy(const vtkSMTensorTableProxy&) = delete;
  void operator=(const vtkSMTensorTableProxy&) = delete;

  void UpdateViewHint();
};

#endif

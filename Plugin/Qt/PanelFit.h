// ParaView's own Display section is wider than the default dock, and stretches every other section
// beyond what can be seen. This ends a filter's section at the dock's edge.
#ifndef fieldtensor_PanelFit_h
#define fieldtensor_PanelFit_h

#include <QObject>
#include <QPointer>
#include <QWidget>

namespace fieldtensor
{

class PanelFit : public QObject
{
public:
  // It lives as long as the panel.
  explicit PanelFit(QWidget* panel);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void findViewport();
  void fit();

  QWidget* Panel;
  QPointer<QWidget> Viewport;
};

}

#endif

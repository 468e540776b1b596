#include "PanelFit.h"

#include <QEvent>
#include <QLayout>
#include <QScrollArea>

#include <algorithm>

namespace fieldtensor
{

PanelFit::PanelFit(QWidget* panel)
  : QObject(panel)
  , Panel(panel)
{
  panel->installEventFilter(this);
}

bool PanelFit::eventFilter(QObject*, QEvent* event)
{
  if (event->type() == QEvent::Show || event->type() == QEvent::Resize)
  {
    this->findViewport();
    this->fit();
  }
  return false;
}

void PanelFit::findViewport()
{
  for (QWidget* outer = this->Panel; outer && !this->Viewport; outer = outer->parentWidget())
  {
    if (const auto* area = qobject_cast<QScrollArea*>(outer))
    {
      this->Viewport = area->viewport();
      this->Viewport->installEventFilter(this);
    }
  }
}

// With a greatest width in place of a margin, wrapped text would get the height of a wider panel.
void PanelFit::fit()
{
  QLayout* layout = this->Panel->layout();
  if (!layout || !this->Viewport)
  {
    return;
  }
  QMargins margins = layout->contentsMargins();
  const int needed = layout->minimumSize().width() - margins.right();
  const int hidden = std::max(0, this->Panel->width() - std::max(needed, this->Viewport->width()));
  if (hidden != margins.right())
  {
    margins.setRight(hidden);
    layout->setContentsMargins(margins);
  }
}

}

#include "pqTensorReportWidget.h"

#include "Language.h"
#include "PanelFit.h"
#include "Text.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqDataRepresentation.h>
#include <pqPipelineSource.h>
#include <pqPropertiesPanel.h>
#include <pqServerManagerModel.h>
#include <pqTimer.h>
#include <pqView.h>
#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkNew.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMTransferFunctionManager.h>

#if __has_include(<vtkSMColorMapEditorHelper.h>) // ParaView 5.12 and later
#include <vtkSMColorMapEditorHelper.h>
using Coloring = vtkSMColorMapEditorHelper;
#else
#include <vtkSMPVRepresentationProxy.h>
using Coloring = vtkSMPVRepresentationProxy;
#endif

#include <QJsonArray>
#include <QJsonDocument>
#include <QVBoxLayout>

#include <utility>

using namespace fieldtensor;

namespace
{

QString Summarize(const QJsonObject& report)
{
  if (report["error"].isString())
  {
    return QObject::tr("Last run failed: %1").arg(FirstLine(report["error"].toString()));
  }
  const QString device = report["device"].toString();
  const int threads = report["threads"].toInt();
  const double seconds = report["seconds"].toDouble();
  QStringList parts = { device.toUpper() };
  if (device == "cpu")
  {
    parts << report["instruction_set"].toString().toUpper();
    if (threads > 0)
    {
      parts << (threads == 1 ? QObject::tr("1 thread") : QObject::tr("%1 threads").arg(threads));
    }
  }
  parts << (seconds < 1 ? QString::number(seconds * 1000, 'f', seconds < 0.01 ? 1 : 0) + " ms"
                        : QString::number(seconds, 'f', 1) + " s");
  parts.removeAll(QString());
  QStringList lines;
  if (!report["outputs"].toArray().isEmpty())
  {
    lines << parts.join(", ");
  }
  for (const QJsonValue note : report["notes"].toArray())
  {
    lines << QObject::tr("Note: %1.").arg(note.toString());
  }
  for (const QJsonValue warning : report["warnings"].toArray())
  {
    lines << QObject::tr("Warning: %1").arg(FirstLine(warning.toString()));
  }
  return lines.join('\n');
}

// A line for each, in the order of the program. Fifteen digits leave out the noise of rounding.
QString ListValues(const QJsonObject& report, const QJsonObject& values)
{
  QStringList lines;
  for (const QJsonValue output : report["outputs"].toArray())
  {
    const QString name = output["name"].toString();
    QStringList parts;
    for (const QJsonValue part : values[name].toArray())
    {
      parts << (part.isString() ? part.toString() : QString::number(part.toDouble(), 'g', 15));
    }
    if (!parts.isEmpty())
    {
      lines << Spelling(name) + " = " +
          (parts.size() > 1 ? '{' + parts.join(", ") + '}' : parts[0]);
    }
  }
  return lines.join('\n');
}

// The last point or cell array that was made.
QJsonObject ResultOf(const QJsonObject& report)
{
  QJsonObject result;
  for (const QJsonValue output : report["outputs"].toArray())
  {
    if (output["association"].toString() != "field")
    {
      result = output.toObject();
    }
  }
  return result;
}

pqPipelineSource* SourceOf(vtkSMProxy* proxy)
{
  return pqApplicationCore::instance()->getServerManagerModel()->findItem<pqPipelineSource*>(proxy);
}

// What shows a filter in the active view, if that is visible and can be coloured.
vtkSMRepresentationProxy* DisplayOf(vtkSMProxy* proxy)
{
  const pqPipelineSource* source = SourceOf(proxy);
  pqView* view = pqActiveObjects::instance().activeView();
  const pqDataRepresentation* shown = source && view ? source->getRepresentation(view) : nullptr;
  vtkSMProxy* display = shown && shown->isVisible() ? shown->getProxy() : nullptr;
  return display && display->GetProperty("ColorArrayName") && display->GetProperty("Representation")
    ? vtkSMRepresentationProxy::SafeDownCast(display)
    : nullptr;
}

}

pqTensorReportWidget::pqTensorReportWidget(
  vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
  : pqPropertyWidget(proxy, parent)
  , Values(NewMessageLabel("Values", this))
  , Summary(NewMessageLabel("Summary", this))
{
  this->setProperty(property);
  this->setShowLabel(false);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(this->Values);
  column->addWidget(this->Summary);
  if (parent)
  {
    new PanelFit(parent); // here, since every proxy of ours has a report
  }

  // The server is asked once the pipeline's update is over.
  auto* later = new pqTimer(this);
  later->setSingleShot(true);
  connect(later, &QTimer::timeout, this, &pqTensorReportWidget::refresh);
  pqCoreUtilities::connect(proxy, vtkCommand::UpdateDataEvent, later, SLOT(start()));
  later->start(0);
}

QJsonObject pqTensorReportWidget::report() const
{
  this->proxy()->UpdatePropertyInformation(this->property());
  return QJsonDocument::fromJson(vtkSMPropertyHelper(this->property()).GetAsString()).object();
}

void pqTensorReportWidget::refresh()
{
  const QJsonObject last = this->report();
  ShowMessage(this->Summary, Summarize(last), last["error"].isString());
  if (vtkSMProperty* values = this->proxy()->GetProperty("Values"))
  {
    this->proxy()->UpdatePropertyInformation(values);
    const auto numbers = QJsonDocument::fromJson(vtkSMPropertyHelper(values).GetAsString());
    ShowMessage(this->Values, ListValues(last, numbers.object()), false);
  }
  this->Values->setHidden(this->Values->text().isEmpty());
  this->Summary->setHidden(this->Summary->text().isEmpty());
  this->Summary->setToolTip(PlainToolTip(QJsonDocument(last).toJson().trimmed()));
}

// The panel executes the filter after this, and then signals within the same step of undo.
void pqTensorReportWidget::apply()
{
  pqPropertyWidget::apply();
  const pqPipelineSource* source = SourceOf(this->proxy());
  auto* panel = pqCoreUtilities::mainWidget()->findChild<pqPropertiesPanel*>();
  pqView* view = pqActiveObjects::instance().activeView();
  if (source && panel && view && source->modifiedState() != pqProxy::UNMODIFIED)
  {
    this->Applying = Before{ ResultOf(this->report()), {} };
    connect(view, SIGNAL(updateDataEvent()), this, SLOT(outlineIfLost()), Qt::UniqueConnection);
    connect(panel, SIGNAL(applied()), this, SLOT(showResult()), Qt::UniqueConnection);
  }
}

// Apply renders before showResult, and a slice or a volume that has lost its array logs errors.
void pqTensorReportWidget::outlineIfLost()
{
  vtkSMRepresentationProxy* display = this->Applying ? DisplayOf(this->proxy()) : nullptr;
  if (!display)
  {
    return;
  }
  vtkSMPropertyHelper style(display, "Representation");
  vtkSMPropertyHelper color(display, "ColorArrayName");
  vtkPVDataInformation* data = vtkSMSourceProxy::SafeDownCast(this->proxy())->GetDataInformation();
  const QByteArray current = style.GetAsString();
  if ((current == "Slice" || current == "Volume") &&
    !data->GetArrayInformation(
      color.GetInputArrayNameToProcess(), color.GetInputArrayAssociation()))
  {
    this->Applying->Style = current;
    style.Set("Outline");
    display->UpdateVTKObjects();
  }
}

// A user's own choice of colouring stands until the program ends in another array.
void pqTensorReportWidget::showResult()
{
  const std::optional<Before> before = std::exchange(this->Applying, std::nullopt);
  vtkSMRepresentationProxy* display = before ? DisplayOf(this->proxy()) : nullptr;
  const QJsonObject result = display ? ResultOf(this->report()) : QJsonObject();
  if (result.isEmpty())
  {
    return;
  }
  pqView* view = pqActiveObjects::instance().activeView();
  const QByteArray name = result["name"].toString().toUtf8();
  if (result != before->Result || !before->Style.isEmpty())
  {
    Coloring::SetScalarColoring(display, name.data(),
      result["association"].toString() == "cell" ? vtkDataObject::CELL : vtkDataObject::POINT);
    if (!before->Style.isEmpty())
    {
      display->SetRepresentationType(before->Style.data());
    }
    // An outline has no colours, and an image's surface hides what is inside.
    else if (before->Result.isEmpty() &&
      qstrcmp(vtkSMPropertyHelper(display, "Representation").GetAsString(), "Outline") == 0 &&
      !display->SetRepresentationType("Slice"))
    {
      display->SetRepresentationType("Surface");
    }
    vtkNew<vtkSMTransferFunctionManager>()->UpdateScalarBars(
      view->getProxy(), vtkSMTransferFunctionManager::HIDE_UNUSED_SCALAR_BARS);
    Coloring::SetScalarBarVisibility(display, view->getProxy(), true);
  }
  if (name == vtkSMPropertyHelper(display, "ColorArrayName").GetInputArrayNameToProcess())
  {
    Coloring::RescaleTransferFunctionToDataRange(display, /*extend=*/false, /*force=*/false);
  }
  view->render();
}

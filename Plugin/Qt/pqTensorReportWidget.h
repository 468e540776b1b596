// Shows Report as one line and the single values, and colours the view by what an Apply has made.
#ifndef pqTensorReportWidget_h
#define pqTensorReportWidget_h

#include <pqPropertyWidget.h>

#include <QJsonObject>

#include <optional>

class QLabel;

class pqTensorReportWidget : public pqPropertyWidget
{
  Q_OBJECT

public:
  pqTensorReportWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent);

  void apply() override;

private Q_SLOTS:
  void refresh();
  void outlineIfLost();
  void showResult();

private:
  QJsonObject report() const;

  struct Before
  {
    QJsonObject Result;
    QByteArray Style; // what outlineIfLost has replaced
  };

  QLabel* Values;
  QLabel* Summary;
  std::optional<Before> Applying;
};

#endif

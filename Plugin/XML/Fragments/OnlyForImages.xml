<Hints>
  <PropertyWidgetDecorator type="InputDataTypeDecorator" mode="visibility"
                           name="vtkImageData vtkCompositeDataSet"/>
</Hints>

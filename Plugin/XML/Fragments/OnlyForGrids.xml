<Hints>
  <PropertyWidgetDecorator type="InputDataTypeDecorator" mode="visibility"
                           name="vtkImageData vtkRectilinearGrid vtkStructuredGrid vtkCompositeDataSet"/>
</Hints>

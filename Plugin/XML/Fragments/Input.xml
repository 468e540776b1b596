<InputProperty name="Input" command="SetInputConnection">
  <ProxyGroupDomain name="groups">
    <Group name="sources"/>
    <Group name="filters"/>
  </ProxyGroupDomain>
  <DataTypeDomain name="input_type">
    <DataType value="vtkDataSet"/>
  </DataTypeDomain>
  <InputArrayDomain name="input_array" attribute_type="any" optional="1"/>
  <Documentation>A dataset, or composite data whose blocks are datasets.</Documentation>
</InputProperty>

<IntVectorProperty name="AttributeType" label="Attribute Type" command="SetAttributeType"
                   number_of_elements="1" default_values="-1">
  <EnumerationDomain name="enum">
    <Entry value="-1" text="Automatic"/>
    <Entry value="0" text="Point Data"/>
    <Entry value="1" text="Cell Data"/>
  </EnumerationDomain>
  <Documentation>Whether to work on point or on cell arrays. Automatic goes where the named
  arrays are, and takes point data if they are in both places or in neither.</Documentation>
</IntVectorProperty>

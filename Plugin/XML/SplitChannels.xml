<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="SplitChannels" label="Split Channels" class="vtkSplitChannels">
      <Documentation short_help="Split the channels of an array into arrays."
                     long_help="Split the channels of a point or cell array into arrays.">
        Restores the arrays that Stack Channels joined, with their names, types and units. It also
        splits any other array into scalars, or into columns that you pick and name.
      </Documentation>

      @Input@
      @AttributeType@

      <StringVectorProperty name="Array" label="Array" command="SetArray" number_of_elements="1"
                            default_values="Channels">
        <ArrayListDomain name="array_list" input_domain_name="input_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The array to split.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Channels" label="Channels" command="SetChannels"
                            number_of_elements="1" default_values="">
        <Documentation>The arrays to make, such as "p=0; U=1:4". A range leaves out its end. If it
        is empty, the recorded arrays are restored; without a record each channel becomes a
        scalar.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Suffix" label="Suffix" command="SetSuffix" number_of_elements="1"
                            default_values="">
        <Documentation>Added to the name of each new array, such as "_pred". An array that has
        that name already is replaced.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Denormalize" label="Denormalize" command="SetDenormalize"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Undo the normalisation that the channel record holds.</Documentation>
      </IntVectorProperty>

      @Device@
      @Report@

      <Hints>
        @MenuEntry@
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="StackChannels" label="Stack Channels" class="vtkStackChannels">
      <Documentation short_help="Join arrays into the channels of one array."
                     long_help="Join point or cell arrays into the channels of one array.">
        Joins arrays into one array with a channel for each of their components, normalised if
        wished. A channel record in the field data lets Split Channels undo it.
      </Documentation>

      @Input@
      @AttributeType@

      <!-- An array list domain would choose the order and the default by itself. -->
      <StringVectorProperty name="Arrays" label="Arrays" command="AddArray"
                            clean_command="ClearArrays" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="0"
                            panel_widget="fieldtensor_arrays">
        <Documentation>The arrays to join, in the order of the channels.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="ResultArrayName" label="Result Array Name"
                            command="SetResultArrayName" number_of_elements="1"
                            default_values="Channels">
        <Documentation>The name of the stacked array.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Normalize" label="Normalize" command="SetNormalize"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="none"/>
          <Entry value="1" text="standard"/>
          <Entry value="2" text="minmax"/>
          <Entry value="3" text="affine"/>
        </EnumerationDomain>
        <Documentation>How each channel is scaled: standard to mean 0 and standard deviation 1,
        minmax to the range from 0 to 1, affine to x * Scale + Bias. Statistics span all blocks and
        ranks, and skip NaN.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Statistics" label="Statistics" command="SetStatistics"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="this step"/>
          <Entry value="1" text="all steps"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Normalize"
                                   values="1 2"/>
        </Hints>
        <Documentation>Which time steps are measured. With all steps, each is read once more, and
        all get one scaling, as a training set needs.</Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Mask" label="Mask" command="SetMask" number_of_elements="1"
                            default_values="">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Normalize"
                                   values="1 2"/>
        </Hints>
        <Documentation>A formula such as "solid == 0". Samples where it is 0 are scaled, but not
        measured.</Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Scale" label="Scale" command="AddScale" clean_command="ClearScale"
                            repeat_command="1" number_of_elements_per_command="1"
                            number_of_elements="1" default_values="1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Normalize"
                                   value="3"/>
        </Hints>
        <Documentation>The factor of affine: one value, or one per channel.</Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Bias" label="Bias" command="AddBias" clean_command="ClearBias"
                            repeat_command="1" number_of_elements_per_command="1"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Normalize"
                                   value="3"/>
        </Hints>
        <Documentation>What affine adds: one value, or one per channel.</Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="Scaling" label="Scaling" command="SetScaling"
                            number_of_elements="1" default_values="">
        <FileListDomain name="files"/>
        <Hints>
          <FileChooser extensions="json" file_description="Scalings"/>
        </Hints>
        <Documentation>A saved scaling, or the JSON file beside a tensor. It takes the place of
        Normalize, and is matched by name.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Unscaled" label="Unscaled" command="AddUnscaled"
                            clean_command="ClearUnscaled" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="0"
                            panel_visibility="advanced">
        <Documentation>Those of the arrays that are left as they are, such as a
        mask.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="ElementType" label="Element Type" command="SetElementType"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="auto"/>
          <Entry value="1" text="float32"/>
          <Entry value="2" text="float64"/>
        </EnumerationDomain>
        <Documentation>The type of the stacked array. With auto it is the type that all arrays
        share if nothing is normalised, else float32 if that holds every input, else
        float64.</Documentation>
      </IntVectorProperty>

      @Device@
      @Report@

      <Hints>
        @MenuEntry@
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WriterProxy name="NumPyTensorWriter" label="NumPy Tensor Writer" class="vtkNumPyTensorWriter"
                 supports_parallel="1">
      <Documentation short_help="Write arrays of an image as a NumPy tensor."
                     long_help="Write point or cell arrays of an image as one .npy tensor.">
        Writes arrays of an image as the channels of one .npy tensor. A JSON file beside it keeps
        the axes, the geometry and the channel record. In parallel it still writes one file.
      </Documentation>

      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <Documentation>An image, or composite data whose blocks are pieces of one
        image.</Documentation>
      </InputProperty>

      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <Documentation>The .npy file to write.</Documentation>
      </StringVectorProperty>

      @AttributeType@

      <StringVectorProperty name="Arrays" label="Arrays" command="AddArray"
                            clean_command="ClearArrays" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="0"
                            panel_widget="fieldtensor_arrays">
        <Documentation>The arrays to write, in the order of the channels. If there are none, the
        arrays that Stack Channels made are written, or else all arrays of numbers.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Axes" label="Axes" command="SetAxes" number_of_elements="1"
                            default_values="NCZYX">
        <Documentation>The axes of the tensor, slowest first, such as NCZYX, ZYXC or YX: N for time
        steps, C for channels. An axis of length 1 may be left out.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="WriteAllTimeSteps" label="Write All Time Steps"
                         command="SetWriteAllTimeSteps" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Write every time step, along N, instead of the current one.</Documentation>
      </IntVectorProperty>

      @Report@

      <Hints>
        <WriterFactory extensions="npy" file_description="NumPy Tensor Files"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="NumPyTensorReader" label="NumPy Tensor Reader" class="vtkNumPyTensorReader">
      <Documentation short_help="Read a NumPy tensor as an image."
                     long_help="Read a .npy tensor, or a series of them, as an image.">
        Reads .npy files as an image with time steps. The JSON file that the writer leaves beside a
        tensor gives its axes, geometry and arrays; without one, the properties do.
      </Documentation>

      <StringVectorProperty name="FileName" label="File Name" command="AddFileName"
                            clean_command="ClearFileNames" repeat_command="1"
                            number_of_elements="0" animateable="0" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The .npy file, or the files of a series.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Axes" label="Axes" command="SetAxes" number_of_elements="1"
                            default_values="">
        <Documentation>The axes of the tensor, slowest first, such as NCZYX, ZYXC or YX: N or T for
        time steps, C for channels, B for a batch. If it is empty, the JSON file or an unambiguous
        shape decides.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Sample" label="Sample" command="SetSample" number_of_elements="1"
                         default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>The entry to read along the axis that Axes calls B, counted from
        0.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AttributeType" label="Attribute Type" command="SetAttributeType"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Point Data"/>
          <Entry value="1" text="Cell Data"/>
        </EnumerationDomain>
        <Documentation>Whether the values belong to points or to cells, if there is no JSON
        file.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Origin" label="Origin" command="SetOrigin" number_of_elements="3"
                            default_values="0 0 0">
        <Documentation>Where the first point lies, if there is no JSON file.</Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Spacing" label="Spacing" command="SetSpacing"
                            number_of_elements="3" default_values="1 1 1">
        <Documentation>The distance between points along x, y and z, if there is no JSON
        file.</Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The times of the steps.</Documentation>
      </DoubleVectorProperty>

      @Report@

      <Hints>
        <ReaderFactory extensions="npy" file_description="NumPy Tensor Files"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

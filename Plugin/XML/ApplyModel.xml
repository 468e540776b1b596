<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ApplyModel" label="Apply Model" class="vtkApplyModel">
      <Documentation short_help="Run an ONNX model on arrays of an image."
                     long_help="Run an ONNX model on point or cell arrays of an image, tile by tile.">
        Runs a trained network on arrays of an image or another structured grid, and adds its answer
        as fields in their own units. It needs ONNX Runtime.
      </Documentation>

      @Input@
      @AttributeType@

      <StringVectorProperty name="Model" label="Model" command="SetModel" number_of_elements="1"
                            default_values="">
        <FileListDomain name="files"/>
        <Hints>
          <FileChooser extensions="onnx" file_description="ONNX models"/>
        </Hints>
        <Documentation>An .onnx file with one input.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Arrays" label="Arrays" command="AddArray"
                            clean_command="ClearArrays" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="0"
                            panel_widget="fieldtensor_arrays">
        <Documentation>The model's inputs, in the order of its channels.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Scaling" label="Scaling" command="SetScaling"
                            number_of_elements="1" default_values="">
        <FileListDomain name="files"/>
        <Hints>
          <FileChooser extensions="json" file_description="Scalings"/>
        </Hints>
        <Documentation>The scaling that the model was trained with: a saved one, or the JSON file
        beside a tensor. Outputs that are named after its arrays come back in their
        units.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Outputs" label="Outputs" command="SetOutputs"
                            number_of_elements="1" default_values="">
        <Documentation>The arrays to make of the answer's channels, such as "p=0; U=1:4". If it is
        empty, an answer with as many channels as the inputs takes their names, and any other is
        one array, Prediction.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="Suffix" label="Suffix" command="SetSuffix" number_of_elements="1"
                            default_values="_pred">
        <Documentation>Added to the names of the inputs, or to those in Outputs.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Halo" label="Halo" command="AddHalo" clean_command="ClearHalo"
                         repeat_command="1" number_of_elements_per_command="1"
                         number_of_elements="1" default_values="-1">
        <Documentation>How many samples a tile reads past each side of its answer: one value, or
        three for x, y and z. It must be as long as the model reaches. -1 is 16, or a quarter of a
        small tile.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="TileSize" label="Tile Size" command="AddTileSize"
                         clean_command="ClearTileSize" repeat_command="1"
                         number_of_elements_per_command="1" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <Documentation>The samples across a tile, with its halo: one value, or three for x, y and
        z. With 0 a tile has about two million samples, or the model's fixed shape.</Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="Axes" label="Axes" command="SetAxes" number_of_elements="1"
                            default_values="" panel_visibility="advanced">
        <Documentation>The axes of the model's input, slowest first, such as NCZYX or NYXC. NCZX
        runs a 2-D model on slices across y. If it is empty, they follow the model's
        shape.</Documentation>
      </StringVectorProperty>

      @Device@
      @Report@

      <Hints>
        @MenuEntry@
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

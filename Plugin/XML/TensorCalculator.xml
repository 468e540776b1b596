<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="TensorCalculator" label="Tensor Calculator" class="vtkTensorCalculator">
      <Documentation short_help="Compute new arrays with a program of tensor math."
                     long_help="Compute new point or cell arrays with a program of tensor math.">
        Runs a program of scalar, vector and matrix math on the input's arrays and attaches the
        results. A program can take derivatives on any mesh, and read neighbours on a grid. Field
        reductions such as field_mean span all blocks and ranks.

        For example, "Speed = mag(U); Q = q_criterion(U)" makes two arrays in one pass over the
        data. U_X or U[0] is a component, {a, b, c} makes a vector, and a name with spaces goes in
        double quotes. In the panel, the Functions menu lists every function, with a description as
        its tooltip, and the Recipes menu adds example programs. The full reference is
        docs/language.md, which is installed in share/fieldtensor.
      </Documentation>

      @Input@
      @AttributeType@

      <StringVectorProperty name="Program" label="Program" command="SetProgram"
                            number_of_elements="1" default_values=""
                            panel_widget="fieldtensor_program">
        <Hints>
          <Widget type="multi_line"/>
        </Hints>
        <Documentation>One statement a line. "name = formula" makes an array, and
        "let name = formula" a value that is not written out.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="ResultArrayName" label="Result Array Name"
                            command="SetResultArrayName" number_of_elements="1"
                            default_values="Result">
        <Documentation>The name of the array that a last formula without a name
        makes.</Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Precision" label="Precision" command="SetPrecision"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="auto"/>
          <Entry value="1" text="float32"/>
          <Entry value="2" text="float64"/>
        </EnumerationDomain>
        <Documentation>The real type of the arithmetic and of the results. With auto, float32
        inputs give float32 results.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BorderX" label="Border X" command="SetBorderX"
                         number_of_elements="1" default_values="0">
        @BorderDomain@
        @OnlyForGrids@
        <Documentation>What lies outside the whole grid along its first axis.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BorderY" label="Border Y" command="SetBorderY"
                         number_of_elements="1" default_values="0">
        @BorderDomain@
        @OnlyForGrids@
        <Documentation>What lies outside the whole grid along its second axis.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BorderZ" label="Border Z" command="SetBorderZ"
                         number_of_elements="1" default_values="0">
        @BorderDomain@
        @OnlyForGrids@
        <Documentation>What lies outside the whole grid along its third axis.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="DerivativeOrder" label="Derivative Order" command="SetDerivativeOrder"
                         number_of_elements="1" default_values="2" panel_visibility="advanced">
        <IntRangeDomain name="range" min="2" max="6"/>
        @OnlyForGrids@
        <Documentation>The order of all derivatives on a grid: 2, 4 or 6.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="UseBoundaryPatches" label="Use Boundary Patches"
                         command="SetUseBoundaryPatches" number_of_elements="1" default_values="1"
                         panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Let the values on surface blocks, such as the walls of an OpenFOAM case,
        join the derivatives of the cells that they bound.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ReplaceInvalidResults" label="Replace Invalid Results"
                         command="SetReplaceInvalidResults" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Write Replacement Value in place of NaN and infinity.</Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="ReplacementValue" label="Replacement Value"
                            command="SetReplacementValue" number_of_elements="1"
                            default_values="0" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ReplaceInvalidResults" value="1"/>
        </Hints>
        <Documentation>What Replace Invalid Results writes.</Documentation>
      </DoubleVectorProperty>

      @Device@

      <IntVectorProperty name="CPUEngine" label="CPU Engine" command="SetCPUEngine"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="auto"/>
          <Entry value="1" text="interpreter"/>
          <Entry value="2" text="compiled"/>
        </EnumerationDomain>
        <Documentation>How the CPU runs the program. All choices give the same values. With auto,
        the interpreter answers while a faster kernel is compiled in the
        background.</Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="KeepOnDevice" label="Keep On Device" command="SetKeepOnDevice"
                         number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device"
                                   value="cpu" inverse="1"/>
        </Hints>
        <Documentation>Keep inputs on the GPU until they change, so that editing the program
        uploads nothing.</Documentation>
      </IntVectorProperty>

      @Report@

      <StringVectorProperty name="Values" label="Values" command="GetValues" number_of_elements="1"
                            information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>The single-valued results of the last execution, as JSON.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="GeneratedCode" label="Generated Code" command="GetGeneratedCode"
                            number_of_elements="1" information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>The source of the compiled kernels of the last execution. It is empty when
        the interpreter ran.</Documentation>
      </StringVectorProperty>

      <Hints>
        @MenuEntry@
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <TensorTableProxy name="TensorTable" label="Tensor Table" class="vtkTensorTable"
                      base_proxygroup="filters" base_proxyname="TensorCalculator">
      <Documentation short_help="Compute a table of statistics, such as a profile or a histogram."
                     long_help="Compute a table of statistics with a program of tensor math.">
        Runs a program as the Tensor Calculator does, and has its properties, but gives a table with
        one row for each group of the program's statistics. The outputs must share one grouping, or
        be single values.

        For example, "Mean = field_mean(U, over: xz)" is a profile along y, "histogram(p, bins: 50)"
        counts the samples in 50 bins, and "Force = integrate(p * normal, by: block)" has a row for
        each block. The full reference is docs/statistics.md, which is installed in
        share/fieldtensor.
      </Documentation>

      <StringVectorProperty name="PreferredView" command="GetPreferredView" number_of_elements="1"
                            information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>The type of view in which the last table opens.</Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="KeyColumn" command="GetKeyColumn" number_of_elements="1"
                            information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>The column against which a chart plots the others.</Documentation>
      </StringVectorProperty>

      <Hints>
        @MenuEntry@
        <Plotable/>
        <View type="SpreadSheetView"/>
      </Hints>
    </TensorTableProxy>
  </ProxyGroup>
</ServerManagerConfiguration>

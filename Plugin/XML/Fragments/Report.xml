<StringVectorProperty name="Report" label="Report" command="GetReport" number_of_elements="1"
                      information_only="1" panel_visibility="default"
                      panel_widget="fieldtensor_report">
  <SimpleStringInformationHelper/>
  <Documentation>What the last execution did, as JSON. In a script, fieldtensor.report(proxy)
  gives it as a dict.</Documentation>
</StringVectorProperty>

<StringVectorProperty name="Device" label="Device" command="SetDevice" number_of_elements="1"
                      default_values="auto" panel_visibility="advanced">
  <Documentation>Where to compute: auto, cpu, cuda, or cuda:N for GPU number N. A named device
  that is missing is an error; only auto falls back to the CPU.</Documentation>
</StringVectorProperty>

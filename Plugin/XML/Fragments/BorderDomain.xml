<EnumerationDomain name="enum">
  <Entry value="0" text="edge"/>
  <Entry value="1" text="periodic"/>
  <Entry value="2" text="mirror"/>
  <Entry value="3" text="zero"/>
  <Entry value="4" text="periodic_closed"/>
  <Entry value="5" text="reflect"/>
</EnumerationDomain>

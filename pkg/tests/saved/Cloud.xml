<?xml version="1.0" encoding="utf-8"?>
<Application Name="fabric:/Books" xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <Parameters>
    <Parameter Name="Accounts_Partitions" Value="2" />
  </Parameters>
</Application>

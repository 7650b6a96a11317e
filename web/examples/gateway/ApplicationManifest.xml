<?xml version="1.0" encoding="utf-8"?>
<ApplicationManifest ApplicationTypeName="HarbourType" ApplicationTypeVersion="1.0.0"
  xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <DefaultServices>
    <Service Name="Entrance">
      <StatelessService ServiceTypeName="EntranceType" InstanceCount="-1">
        <SingletonPartition />
        <PlacementConstraints>Faces-Internet == true</PlacementConstraints>
      </StatelessService>
    </Service>
  </DefaultServices>
</ApplicationManifest>

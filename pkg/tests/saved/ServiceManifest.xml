<?xml version="1.0" encoding="utf-8"?>
<ServiceManifest Name="EntrancePkg" Version="1.0.0" xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <ServiceTypes>
    <StatelessServiceType ServiceTypeName="EntranceType">
      <PlacementConstraints>NodeName == edge1</PlacementConstraints>
    </StatelessServiceType>
  </ServiceTypes>
</ServiceManifest>

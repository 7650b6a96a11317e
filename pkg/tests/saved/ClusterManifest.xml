<?xml version="1.0" encoding="utf-8"?>
<ClusterManifest Name="Harbour" Version="1" xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <NodeTypes>
    <NodeType Name="Edge">
      <PlacementProperties>
        <Property Name="Faces-Internet" Value="true" />
      </PlacementProperties>
    </NodeType>
  </NodeTypes>
  <Infrastructure>
    <WindowsServer>
      <NodeList>
        <Node NodeName="edge0" NodeTypeRef="Edge" FaultDomain="fd:/rack0" UpgradeDomain="UD0" />
        <Node NodeName="edge1" NodeTypeRef="Edge" FaultDomain="fd:/rack1" UpgradeDomain="UD1" />
      </NodeList>
    </WindowsServer>
  </Infrastructure>
</ClusterManifest>

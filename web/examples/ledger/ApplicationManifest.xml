<?xml version="1.0" encoding="utf-8"?>
<ApplicationManifest ApplicationTypeName="LedgerType" ApplicationTypeVersion="1.0.0"
  xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <Parameters>
    <Parameter Name="Accounts_Partitions" DefaultValue="4" />
  </Parameters>
  <DefaultServices>
    <Service Name="Portal">
      <StatelessService ServiceTypeName="PortalType" InstanceCount="-1">
        <SingletonPartition />
        <PlacementConstraints>NodeType == Web</PlacementConstraints>
      </StatelessService>
    </Service>
    <Service Name="Accounts">
      <StatefulService ServiceTypeName="AccountsType" TargetReplicaSetSize="3" MinReplicaSetSize="2">
        <UniformInt64Partition PartitionCount="[Accounts_Partitions]" LowKey="0" HighKey="999" />
        <PlacementConstraints>Disk == ssd &amp;&amp; Cores &gt;= 8</PlacementConstraints>
      </StatefulService>
    </Service>
    <Service Name="Audit">
      <StatelessService ServiceTypeName="AuditType" InstanceCount="2">
        <SingletonPartition />
      </StatelessService>
    </Service>
  </DefaultServices>
</ApplicationManifest>

<?xml version="1.0" encoding="utf-8"?>
<ApplicationManifest ApplicationTypeName="MarketType" ApplicationTypeVersion="1.0.0"
  xmlns="http://schemas.microsoft.com/2011/01/fabric">
  <DefaultServices>
    <Service Name="Front">
      <StatelessService ServiceTypeName="FrontType" InstanceCount="10">
        <SingletonPartition />
        <LoadMetrics>
          <LoadMetric Name="MemoryGb" DefaultLoad="6" />
        </LoadMetrics>
        <PlacementConstraints>NodeType == Web</PlacementConstraints>
      </StatelessService>
    </Service>
    <Service Name="Orders">
      <StatefulService ServiceTypeName="OrdersType" TargetReplicaSetSize="5" MinReplicaSetSize="3">
        <UniformInt64Partition PartitionCount="3" LowKey="0" HighKey="999" />
        <LoadMetrics>
          <LoadMetric Name="MemoryGb" PrimaryDefaultLoad="24" SecondaryDefaultLoad="12" />
        </LoadMetrics>
        <PlacementConstraints>Disk == ssd</PlacementConstraints>
      </StatefulService>
    </Service>
    <Service Name="Search">
      <StatelessService ServiceTypeName="SearchType" InstanceCount="4">
        <SingletonPartition />
        <LoadMetrics>
          <LoadMetric Name="MemoryGb" DefaultLoad="12" />
        </LoadMetrics>
      </StatelessService>
    </Service>
  </DefaultServices>
</ApplicationManifest>

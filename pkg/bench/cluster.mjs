// A generated cluster of any size: four node types in five halls, and services of five replicas with loads.
const types = ["web", "data", "batch", "cache"];
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export function largeCluster({ nodes, services, partitions, racks = 4 }) {
  const replicasOnANode = (5 * services * partitions) / nodes;
  const config = {
    nodes: times(nodes, (index) => ({
      nodeName: `vm${index}`,
      nodeTypeRef: types[index % types.length],
      faultDomain: `fd:/hall${index % 5}${racks > 1 ? `/rack${Math.floor(index / 25) % racks}` : ""}`,
      upgradeDomain: `UD${Math.floor(index / 5) % 5}`,
    })),
    properties: {
      nodeTypes: types.map((name, index) => ({
        name,
        placementProperties: { Cores: String(4 << index), Disk: index % 2 ? "ssd" : "hdd" },
        capacities: { Memory: String(Math.ceil(40 * replicasOnANode)) },
      })),
    },
  };
  const constraints = (index) =>
    [
      "",
      `NodeType == ${types[index % 4]}`,
      "Disk == ssd &amp;&amp; Cores >= 8",
      `NodeName != vm${index % nodes}`,
      "Cores >= 4",
    ][index % 5];
  const service = (index) => {
    const [kind, size, load] =
      index % 2
        ? [
            "StatefulService",
            'TargetReplicaSetSize="5" MinReplicaSetSize="3"',
            'PrimaryDefaultLoad="20" SecondaryDefaultLoad="10"',
          ]
        : ["StatelessService", 'InstanceCount="5"', 'DefaultLoad="10"'];
    return `<Service Name="${kind === "StatefulService" ? "Store" : "Worker"}${index}">
  <${kind} ServiceTypeName="Type${index}" ${size}>
    <UniformInt64Partition PartitionCount="${partitions}" LowKey="0" HighKey="999" />
    <LoadMetrics><LoadMetric Name="Memory" ${load} /></LoadMetrics>
    <PlacementConstraints>${constraints(index)}</PlacementConstraints>
  </${kind}>
</Service>`;
  };
  return [
    { name: "ClusterConfig.json", text: JSON.stringify(config, null, 2) },
    { name: "Services.xml", text: times(services, service).join("\n") },
  ];
}

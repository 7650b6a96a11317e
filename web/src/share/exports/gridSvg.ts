// The nodes by fault domain across and upgrade domain down, each with the replicas on it.
import type { Cluster, ClusterNode } from "../../core/messages";
import { colours, element, fitted, mono, picture, text } from "./svg";

const size = { rowName: 80, heading: 20, node: 184, nodeHead: 40, line: 17, gap: 10 };
const serviceColours = ["#2557d6", "#1a7a43", "#8538b0", "#a8490b", "#0b7a75", "#b0306e"];
const colourOf = (service: number): string | undefined => serviceColours[service % serviceColours.length];

interface Mark {
  replicas: number;
  primaries: number;
}

/** By the node's name, and then by the service's index. */
function marksOn({ nodes, services }: Cluster): Map<string, Map<number, Mark>> {
  const marks = new Map(nodes.map(({ name }) => [name, new Map<number, Mark>()]));
  for (const [service, { partitions }] of services.entries())
    for (const { nodes, primary } of partitions)
      for (const node of nodes) {
        const { replicas = 0, primaries = 0 } = marks.get(node)?.get(service) ?? {};
        marks.get(node)?.set(service, { replicas: replicas + 1, primaries: primaries + Number(node === primary) });
      }
  return marks;
}

const keyed = (service: number, words: string, x: number, y: number): string =>
  element("rect", { x, y: y - 8, width: 8, height: 8, rx: 2, fill: colourOf(service) }) + text(words, x + 13, y);

function nodeBox(
  node: ClusterNode,
  marks: Map<number, Mark>,
  { services }: Cluster,
  x: number,
  y: number,
): [string, number] {
  const height = size.nodeHead + marks.size * size.line + 4;
  const mark = ([service, { replicas, primaries }]: [number, Mark], line: number): string => {
    const counts = (replicas > 1 ? ` ×${replicas}` : "") + (primaries > 0 ? ` ★${replicas > 1 ? primaries : ""}` : "");
    return keyed(
      service,
      fitted(services[service]?.name ?? "", 26 - counts.length) + counts,
      x + 10,
      y + size.nodeHead + 11 + line * size.line,
    );
  };
  const border = { fill: node.up ? colours.surface : colours.ground, stroke: node.up ? colours.line : colours.error };
  const parts = [
    element("rect", { x, y, width: size.node, height, rx: 7, ...border, "stroke-dasharray": node.assumed && "4 3" }),
    text(fitted(node.name, 22), x + 10, y + 18, { "font-family": mono, "font-size": 12, "font-weight": 600 }),
    text(node.up ? fitted(node.nodeType, 28) : "down", x + 10, y + 33, {
      fill: node.up ? colours.muted : colours.error,
    }),
    ...[...marks].map(mark),
  ];
  return [parts.join(""), height];
}

export function gridSvg(cluster: Cluster): string {
  const domainOf = (node: ClusterNode, kind: "faultDomain" | "upgradeDomain"): string => node[kind] ?? "none";
  const domains = (kind: "faultDomain" | "upgradeDomain"): string[] =>
    [...new Set(cluster.nodes.map((node) => domainOf(node, kind)))].sort(
      new Intl.Collator("en", { numeric: true }).compare,
    );
  const columns = new Map(
    domains("faultDomain").map((name, column) => [name, size.rowName + column * (size.node + size.gap)]),
  );
  const marks = marksOn(cluster);
  const caption = { fill: colours.muted, "font-weight": 600 };
  const parts = [...columns].map(([name, x]) => text(fitted(name, 28), x + 10, 11, caption));

  let y = size.heading;
  for (const row of domains("upgradeDomain")) {
    parts.push(text(fitted(row, 11), 0, y + 18, caption));
    const bottoms = new Map<number, number>();
    for (const node of cluster.nodes.filter((node) => domainOf(node, "upgradeDomain") === row)) {
      const x = columns.get(domainOf(node, "faultDomain")) ?? 0;
      const top = bottoms.get(x) ?? y;
      const [box, height] = nodeBox(node, marks.get(node.name) ?? new Map(), cluster, x, top);
      parts.push(box);
      bottoms.set(x, top + height + size.gap);
    }
    y = Math.max(...bottoms.values());
  }
  for (const [service, { name, partitions, rejected }] of cluster.services.entries()) {
    const placed = partitions.reduce((sum, { nodes }) => sum + nodes.length, 0);
    y += size.line;
    parts.push(keyed(service, `${fitted(name, 50)}: ${rejected ? "refused" : `${placed || "none"} placed`}`, 0, y));
  }
  y += size.line + size.gap;
  parts.push(
    text("Fault domains across, upgrade domains down. ★ primary. One valid layout of several.", 0, y, {
      fill: colours.muted,
    }),
  );
  const width = Math.max(440, size.rowName + columns.size * (size.node + size.gap) - size.gap);
  return picture("The placement of replicas on nodes", { width, height: y }, parts);
}

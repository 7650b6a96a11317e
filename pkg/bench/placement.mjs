// Times `analyze` on a large Service Fabric cluster. Run it after a build: node pkg/bench/placement.mjs
import { cpus } from "node:os";
import { analyze } from "../dist/index.js";
import { largeCluster } from "./cluster.mjs";

const runs = 5;
const [mostMs, mostGrowth] = [1000, 15];

function measure(title, workspace, expected) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { cluster } = analyze(workspace);
    const time = performance.now() - start;
    const placed = cluster.services
      .flatMap((service) => service.partitions)
      .reduce((sum, { nodes }) => sum + nodes.length, 0);
    if (placed !== expected) throw new Error(`${title}: ${placed} replicas are placed, not ${expected}`);
    return time;
  });
  const median = times.toSorted((left, right) => left - right)[runs >> 1];
  console.log(`${title.padEnd(56)}${median.toFixed(0).padStart(5)} ms (first run ${times[0].toFixed(0)} ms)`);
  return median;
}

console.log(`Median of ${runs} runs on 1,000 nodes; Node ${process.version}, ${cpus()[0].model}`);
const files = largeCluster({ nodes: 1000, services: 500, partitions: 4 });
const base = measure("500 services, 10,000 replicas", { files }, 10_000);
const growths = [
  measure(
    "500 services, 100,000 replicas",
    { files: largeCluster({ nodes: 1000, services: 500, partitions: 40 }) },
    100_000,
  ),
  measure(
    "5,000 services, 100,000 replicas",
    { files: largeCluster({ nodes: 1000, services: 5000, partitions: 4 }) },
    100_000,
  ),
].map((time) => time / base);
const clusterEvents = ["down", "up"].map((way) => ({ kind: `fault-domain-${way}`, target: "fd:/hall0" }));
measure("10,000 replicas, a fifth of the nodes down and back", { files, options: { clusterEvents } }, 10_000);

console.log(`Ten times the replicas: ${growths.map((growth) => `${growth.toFixed(1)} times`).join(" and ")} the time`);
process.exitCode = base < mostMs && growths.every((growth) => growth <= mostGrowth) ? 0 : 1;

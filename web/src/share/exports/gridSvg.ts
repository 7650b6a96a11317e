// The nodes by fault domain across and upgrade domain down, each with the replicas on it.
import type { Grid, GridNode, GridService, Mark } from "../../core/messages";
import { colours, element, fitted, picture, text, titleFont } from "./svg";

const size = { rowName: 80, heading: 20, node: 184, nodeHead: 40, line: 17, gap: 10, leastWidth: 440 };
const serviceColours = ["#2557d6", "#1a7a43", "#8538b0", "#a8490b", "#0b7a75", "#b0306e"];
const muted = { fill: colours.muted };
const caption = { ...muted, "font-weight": 600 };

const leftOf = (column: number): number => size.rowName + column * (size.node + size.gap);
/** Without those of replicas that have just left. */
const marksOn = ({ marks }: GridNode): Mark[] => marks.filter(({ replicas }) => replicas > 0);
const heightOf = (node: GridNode): number => size.nodeHead + marksOn(node).length * size.line + 4;

/** Words after a swatch of the service's colour. */
function keyed(service: number, words: string, x: number, y: number): string {
  const fill = serviceColours[service % serviceColours.length];
  return element("rect", { x, y: y - 8, width: 8, height: 8, rx: 2, fill }) + text(words, x + 13, y);
}

function nodeBox(node: GridNode, services: GridService[], x: number, y: number): string {
  const { name, nodeType, isUp, isAssumed } = node;
  const mark = ({ service, replicas, primaries }: Mark, line: number): string => {
    const counts = (replicas > 1 ? ` ×${replicas}` : "") + (primaries > 0 ? ` ★${replicas > 1 ? primaries : ""}` : "");
    const words = fitted(services[service]?.name ?? "", 26 - counts.length) + counts;
    return keyed(service, words, x + 10, y + size.nodeHead + 11 + line * size.line);
  };
  const look = {
    fill: isUp ? colours.surface : colours.ground,
    stroke: isUp ? colours.line : colours.error,
    "stroke-dasharray": isAssumed && "4 3",
  };
  return [
    element("rect", { x, y, width: size.node, height: heightOf(node), rx: 7, ...look }),
    text(fitted(name, 22), x + 10, y + 18, titleFont),
    text(isUp ? fitted(nodeType, 28) : "down", x + 10, y + 33, isUp ? muted : { fill: colours.error }),
    ...marksOn(node).map(mark),
  ].join("");
}

export function gridSvg({ axes: { columns, rows, cells }, nodes, services }: Grid): string {
  const parts = columns.map(({ domain, label }, column) =>
    text(fitted(domain ?? label, 28), leftOf(column) + 10, 11, caption),
  );
  let y = size.heading;
  for (const [row, { label }] of rows.entries()) {
    const top = y;
    parts.push(text(fitted(label, 11), 0, top + 18, caption));
    for (const [column, cell] of (cells[row] ?? []).entries()) {
      let bottom = top;
      for (const node of cell.flatMap((index) => nodes[index] ?? [])) {
        parts.push(nodeBox(node, services, leftOf(column), bottom));
        bottom += heightOf(node) + size.gap;
      }
      y = Math.max(y, bottom);
    }
  }
  for (const [service, { name, status }] of services.entries()) {
    y += size.line;
    parts.push(keyed(service, `${fitted(name, 40)}: ${status}`, 0, y));
  }
  y += size.line + size.gap;
  parts.push(text("Fault domains across, upgrade domains down. ★ primary. One valid layout of several.", 0, y, muted));
  const width = Math.max(size.leastWidth, leftOf(columns.length) - size.gap);
  return picture("The placement of replicas on nodes", { width, height: y }, parts);
}

import type { JSX } from "preact";
import { classes } from "../classes";
import type { Grid, GridNode, GridService, Mark } from "../core/messages";
import { change, reveal, session } from "../state";
import { SeverityIcon } from "./SeverityIcon";

const colours = 6;
const colourOf = (service: number): string => `service-${service % colours}`;

function ServiceRow({ service, index }: { service: GridService; index: number }): JSX.Element {
  const isSelected = service.name === session.value.selected;
  function select(): void {
    change({ selected: isSelected ? undefined : service.name });
    reveal(service.span);
  }
  return (
    <li>
      <button type="button" class="service" aria-pressed={isSelected} onClick={select}>
        <span class={`mark ${colourOf(index)}`}>{service.name}</span>
        <span class={service.isShort ? "status short" : "status"}>
          {service.isShort && <SeverityIcon kind="warning" />}
          {service.status}
        </span>
        <code>{service.constraint}</code>
      </button>
    </li>
  );
}

function ReplicaMark({ mark, service }: { mark: Mark; service: GridService | undefined }): JSX.Element {
  const { replicas, primaries } = mark;
  return (
    <li class={classes("mark", colourOf(mark.service), service?.isCountUnknown && "guess")}>
      {service?.name}
      {replicas > 1 && ` ×${replicas}`}
      {primaries > 0 && <span title={`primary: ${primaries}`}> ★{replicas > 1 && primaries}</span>}
      {service?.isCountUnknown && <span title="The count is unknown, so one is shown"> ?</span>}
    </li>
  );
}

function NodeCell({ node, grid, isExcluded }: { node: GridNode; grid: Grid; isExcluded: boolean }): JSX.Element {
  const traits = [node.nodeType, !node.isUp && "down", isExcluded && "not eligible"].filter(Boolean);
  return (
    <div class={classes("node", node.isAssumed && "assumed", (isExcluded || !node.isUp) && "excluded")}>
      <button type="button" class="name" onClick={() => reveal(node.span)}>
        <strong>{node.name}</strong>
        <span>{traits.join(" · ")}</span>
      </button>
      <ul>
        {node.marks.map((mark) => (
          <ReplicaMark key={mark.service} mark={mark} service={grid.services[mark.service]} />
        ))}
        {node.marks.length === 0 && <li class="empty">empty</li>}
      </ul>
    </div>
  );
}

export function PlacementGrid({ grid }: { grid: Grid }): JSX.Element {
  const chosen = grid.services.find(({ name }) => name === session.value.selected);
  const eligible = new Set(chosen?.eligible);
  const cell = (index: number): JSX.Element | undefined => {
    const node = grid.nodes[index];
    return (
      node && <NodeCell key={index} node={node} grid={grid} isExcluded={chosen !== undefined && !eligible.has(index)} />
    );
  };
  return (
    <>
      <div class="placement">
        <ul class="services" aria-label="Services">
          {grid.services.map((service, index) => (
            <ServiceRow key={index} service={service} index={index} />
          ))}
        </ul>
        {grid.nodes.length === 0 ? (
          <p class="nothing">
            No file describes a cluster. Add a ClusterConfig.json, or just its nodeTypes, as a new file.
          </p>
        ) : (
          <table aria-label="Nodes by fault domain and upgrade domain">
            <tr>
              <td />
              {grid.faultDomains.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
            {grid.rows.map(({ upgradeDomain, cells }) => (
              <tr key={upgradeDomain}>
                <th scope="row">{upgradeDomain}</th>
                {cells.map((nodes, column) => (
                  <td key={column}>
                    <div class="cell">{nodes.map(cell)}</div>
                  </td>
                ))}
              </tr>
            ))}
          </table>
        )}
      </div>
      <div class="legend">
        <span>Fault domains across, upgrade domains down</span>
        {grid.nodes.some((node) => node.marks.some((mark) => mark.primaries > 0)) && <span>★ primary</span>}
        {grid.nodes.some((node) => node.isAssumed) && <span>Dashed nodes are assumed</span>}
        <span>One valid layout of several</span>
      </div>
    </>
  );
}

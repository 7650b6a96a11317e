// The core's answers to "why not here?" and "why nowhere?".
import type { JSX } from "preact";
import type { HealthReport, Here, Unplaced } from "../../core/messages";
import { Prose } from "../../ui/Prose";
import { SeverityIcon } from "../../ui/SeverityIcon";

export function Sentences({ sentences }: { sentences: string[] }): JSX.Element {
  return (
    <ul class="sentences">
      {sentences.map((sentence) => (
        <li key={sentence}>
          <Prose text={sentence} />
        </li>
      ))}
    </ul>
  );
}

export function WhyNotHere({ here }: { here: Here }): JSX.Element {
  return (
    <section aria-label="Why not here">
      <h2 class="headline">
        <SeverityIcon kind={here.tone} />
        <span>
          <Prose text={here.headline} />
        </span>
      </h2>
      <Sentences sentences={here.reasons} />
      {here.constraint && <code class="constraint">{here.constraint}</code>}
      {here.comparisons.length > 0 && (
        <table class="figures" aria-label="Comparisons">
          <thead>
            <tr>
              <th>Property</th>
              <th>Node has</th>
              <th>Asked</th>
              <th>Result</th>
            </tr>
          </thead>
          <tbody>
            {here.comparisons.map(({ property, own, operator, value, tone, result }, index) => (
              <tr key={index}>
                <td>
                  <Prose text={property} />
                </td>
                <td>
                  <Prose text={own} />
                </td>
                <td>
                  <code>{operator}</code> <Prose text={value} />
                </td>
                <td class={`result ${tone}`}>{result}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export function Eliminations({ unplaced: { title, nodes, steps, remark } }: { unplaced: Unplaced }): JSX.Element {
  return (
    <>
      <h3>{title}</h3>
      <table class="figures" aria-label="Nodes removed by each rule">
        <thead>
          <tr>
            <th>Of {nodes} up nodes</th>
            <th class="number">Removed</th>
            <th class="number">Left</th>
          </tr>
        </thead>
        <tbody>
          {steps.map(({ rule, meaning, removed, remaining }) => (
            <tr key={rule}>
              <td>
                {rule}
                <small>{meaning}</small>
              </td>
              <td class="number">{removed}</td>
              <td class="number">{remaining}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {remark && <Sentences sentences={[remark]} />}
    </>
  );
}

export function HealthReports({ reports }: { reports: HealthReport[] }): JSX.Element {
  return (
    <>
      <h3>The cluster would report</h3>
      <ul class="sentences" aria-label="Health reports">
        {reports.map(({ source, property, state, gist }, index) => (
          <li key={index} class="headline">
            <SeverityIcon kind={state} />
            <span>
              <code>{source}</code> · <code>{property}</code>
              <small>{gist}</small>
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

// Generated workspaces of any size, one for each way in which input grows.
import { largeCluster } from "./cluster.mjs";

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export function template(sections, indent = 2) {
  const header = { $schema: "2019-04-01/deploymentTemplate.json", contentVersion: "1.0.0.0" };
  return { name: "template.json", text: JSON.stringify({ resources: [], ...sections, ...header }, null, indent) };
}

export const resource = (name, members) => ({ name, type: "A.B/things", apiVersion: "2024-01-01", ...members });
const nameOf = (index) => `[format('{0}-${index}', parameters('prefix'))]`;
const idOf = (index) => `[resourceId('A.B/things', format('{0}-${index}', parameters('prefix')))]`;
const parameters = { prefix: { type: "string", defaultValue: "shop" } };

/** Each depends on two earlier ones. The first is named `typed`, and nothing depends on it. */
export function resources(count, settings = 2) {
  const setting = (index) => ({ name: `setting${index}`, value: `[concat(parameters('prefix'), '-', ${index})]` });
  const ordinary = (index) =>
    resource(nameOf(index), {
      location: "[resourceGroup().location]",
      dependsOn: index < 20 ? [] : [idOf(index - 20), idOf(index >> 1)],
      properties: { settings: times(settings, setting) },
    });
  return [template({ resources: [resource("typed"), ...times(count - 1, ordinary)], parameters })];
}

function loops(members) {
  const loop = (name, dependsOn) =>
    resource(`[concat('${name}', copyIndex())]`, { copy: { name, count: members }, dependsOn });
  return [template({ resources: [loop("first", []), loop("second", ["first"])] })];
}

function variables(count) {
  const variable = (index) => [`v${index}`, index ? `[take(concat('${index}', variables('v${index - 1}')), 40)]` : "x"];
  return [template({ variables: Object.fromEntries(times(count, variable)) })];
}

/** As Bicep compiles a loop over a filtered list. */
function filteredLoop(count) {
  const list = "filter(variables('all'), lambda('item', lambdaVariables('item').isOn))";
  const all = times(count, (index) => ({ name: `r${index}`, isOn: true }));
  const each = resource(`[${list}[copyIndex()].name]`, { copy: { name: "each", count: `[length(${list})]` } });
  return [template({ variables: { all }, resources: [each] })];
}

function oneLine(items) {
  const properties = { items: times(items, (index) => ({ key: `é${index}`, value: `[add(${index}, 1)]` })) };
  return [template({ resources: [resource("one", { properties })] }, 0)];
}

const diagnostics = (count) => [
  template({ resources: times(count, (index) => resource(`r${index}`, { dependsOn: [`missing-${index}`] })) }),
];

function folders(count) {
  const declared = template({ parameters, resources: [resource("[parameters('prefix')]")] });
  const pair = (index) => [
    { ...declared, name: `${index}/main.json` },
    { name: `${index}/main.parameters.json`, text: JSON.stringify({ prefix: { value: `shop${index}` } }) },
  ];
  return times(count, pair).flat();
}

function terraformBlocks(count) {
  const block = (index) => `resource "azurerm_storage_account" "s${index}" {
  name = format("store%d", ${index})
  tags = { after = ${index ? `azurerm_storage_account.s${index >> 1}.name` : '"none"'} }
}\n`;
  return [{ name: "main.tf", text: times(count, block).join("\n") }];
}

/** A title, the usual size, and the files of a size. */
export const kinds = [
  ["resources", 80, resources],
  ["members of two loops, one depending on the other", 40, loops],
  ["members of a loop over `filter`", 80, filteredLoop],
  ["variables in a chain", 50, variables],
  ["items on one line", 2000, oneLine],
  ["diagnostics", 40, diagnostics],
  ["templates, each with a parameter file", 40, folders],
  ["Terraform blocks", 200, terraformBlocks],
  ["nodes, with 50 services", 100, (nodes) => largeCluster({ nodes, services: 50, partitions: 4 })],
];

export const sizes = {
  "50 kB": () => resources(80),
  "800 resources": () => resources(800),
  "4 MB": () => resources(800, 38),
};

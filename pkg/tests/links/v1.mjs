// What the links in `v1.json` hold. Both were made when format 1 was, and neither may be changed, only added to.
const template = {
  $schema: "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
  contentVersion: "1.0.0.0",
  resources: [
    { type: "Microsoft.Storage/storageAccounts", apiVersion: "2023-01-01", name: "a", dependsOn: ["b"] },
    { type: "Microsoft.Network/virtualNetworks", apiVersion: "2023-04-01", name: "b", dependsOn: ["a"] },
  ],
};

export const contents = {
  empty: { files: [] },
  cycle: {
    files: [{ name: "template.json", text: `${JSON.stringify(template, null, 2)}\n` }],
    options: { apiVersion: "2020-06-01", context: { resourceGroup: "shop" } },
    view: { activeFile: "template.json", tab: "order", selected: "template.json/Microsoft.Storage/storageAccounts a" },
  },
  layouts: {
    files: [
      { name: "crlf.json", text: `\ufeff${JSON.stringify(template, null, 4).replaceAll("\n", "\r\n")}` },
      { name: "tabs.json", text: JSON.stringify(template, null, "\t") },
      { name: "m/main.tf", text: 'variable "a" {\n  default = [\n     1,\n  \n\n]\r\n\t}\r  ' },
      { name: "ApplicationManifest.xml", text: '<Service Name="é😀">\n  <StatelessService />\n</Service>' },
      { name: "~half \ud83d", text: "\udc00\0\n" },
      { name: "", text: "" },
    ],
    options: {},
  },
  values: {
    files: [],
    options: {
      strict: true,
      providerVersion: "1.20.0",
      parameters: {
        big: 2n ** 63n - 1n,
        odd: [-0, Number.NaN, -Infinity, 1.5, null],
        "~": "~5n",
        ["__proto__"]: { a: "" },
      },
      clusterEvents: [{ kind: "node-down", target: "vm0" }],
    },
  },
};

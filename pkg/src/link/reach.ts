// Whether a link will get to its reader.

/** Whether only this computer can open the address. */
export function isLocal(address: URL): boolean {
  return (
    address.protocol === "file:" || /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(address.hostname)
  );
}

/** Lengths beyond which a link does not arrive whole, shortest first. */
const capacities: [string, number][] = [
  ["Discord", 2000],
  ["Slack", 4000],
  ["Outlook", 8192],
  ["GitHub", 65_536],
  ["a browser", 2 << 20],
];

/** Says where a link of this length would be cut, if anywhere. */
export function lengthWarning(length: number): string | undefined {
  const cutting = capacities.filter(([, most]) => length > most);
  const places = cutting.map(([name, most]) => `${name} (${most.toLocaleString("en")})`);
  return places.length > 0 ? `A link this long may be cut in ${new Intl.ListFormat("en").format(places)}.` : undefined;
}

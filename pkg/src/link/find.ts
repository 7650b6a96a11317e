// Tells links from other text. It is apart from the codec, which the page loads only once there is a link to read.

const workspaceFileHeading = "Rehearse workspace.";

/** Whether the text is a link or its fragment and nothing else, be it whole or not. */
export const isLink = (text: string): boolean =>
  /^<?((https?|file):[^\s#]*)?#v\d+\.[0-9a-f]{7}[\w\s%\\-]*[>).]?$/.test(text.trim());

export const isWorkspaceFile = (text: string): boolean => text.startsWith(workspaceFileHeading);

/** A workspace file is a fragment under a line for people, so there is one format to keep. */
export const workspaceFile = (fragment: string): string =>
  `${workspaceFileHeading} Drop this file on the playground, or give it to "rehearse open".\n\n${fragment}\n`;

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

// Tells links from other text. It is apart from the codec, which the page loads only once there is a link to read.

const workspaceFileHeading = "Rehearse workspace.";

/** Whether the text is a link or its fragment and nothing else, be it whole or not. */
export const isLink = (text: string): boolean =>
  /^<?((https?|file):[^\s#]*)?#v\d+\.[0-9a-f]{7}[\w\s%\\-]*[>).]?$/.test(text.trim());

export const isWorkspaceFile = (text: string): boolean => text.startsWith(workspaceFileHeading);

/** A workspace file is a fragment under a line for people, so there is one format to keep. */
export const workspaceFile = (fragment: string): string =>
  `${workspaceFileHeading} Drop this file on the playground, or give it to "rehearse open".\n\n${fragment}\n`;

/** `rehearse open` starts the page with this and a ticket in its address, and serves the link under that ticket. */
export const ticketPrefix = "#open=";

export const handedOverPath = (ticket: string): string => `open/${encodeURIComponent(ticket)}.txt`;

export type LinkFault = "not-a-link" | "cut-short" | "damaged" | "newer-format" | "too-large";

/** The most that a link holds, in bytes of UTF-8. */
export const mostBytes = { files: 64 << 20, header: 4 << 20 };

const messages: Record<LinkFault, string> = {
  "not-a-link": "This is not a Rehearse link: it has no part that starts with #v1.",
  "cut-short": "This link was cut short, as chat and mail tools do to long ones. Ask for the workspace as a file.",
  damaged: "This link is damaged: some of its characters have changed. Ask for it again.",
  "newer-format": "This link is in a newer format than this release of Rehearse reads. Open it in a newer release.",
  "too-large": `This is too large for a link, which holds at most ${mostBytes.files >> 20} MB of files and ${mostBytes.header >> 20} MB of settings once unpacked.`,
};

/** Why a link cannot be read or made. */
export class LinkError extends Error {
  override readonly name = "LinkError";

  constructor(readonly code: LinkFault) {
    super(messages[code]);
  }
}

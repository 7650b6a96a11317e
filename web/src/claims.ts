// Some text that is pasted or dropped is no file, such as a link to a workspace.
const claimants: ((text: string) => boolean)[] = [];

/** `take` sees each text first, and says whether it has dealt with it. */
export function claimText(take: (text: string) => boolean): void {
  claimants.push(take);
}

export const isClaimed = (text: string): boolean => claimants.some((take) => take(text));

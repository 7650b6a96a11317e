/** Relative to the site's root. */
export const helpAddress = (code: string): string => `help/${code}.html`;

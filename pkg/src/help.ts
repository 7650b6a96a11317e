/** Of a diagnostic code's help page, relative to the site's root. */
export const helpAddress = (code: string): string => `help/${code}.html`;

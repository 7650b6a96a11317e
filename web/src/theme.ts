/** Any other value, or none, leaves the choice to the system. */
export function setTheme(theme: string | null | undefined): void {
  document.documentElement.dataset.theme = theme ?? "";
}

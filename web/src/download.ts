export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the address a moment after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

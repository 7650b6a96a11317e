// Which files of a folder are read. A file that is named or picked by itself is always read.

/** Such folders hold tools, caches and copies, and no sources. */
export const isSkippedFolder = (name: string): boolean => /^(\..+|node_modules|bin|obj)$/i.test(name);

/** By its path within the folder, with `/` between the names. */
export function isWorthReading(path: string): boolean {
  const hasKnownEnding = /\.(jsonc?|xml|tf|tfvars|tftpl|tpl|tmpl|template|terraform\.lock\.hcl)$/i.test(path);
  return hasKnownEnding && !path.split("/").slice(0, -1).some(isSkippedFolder);
}

import type { ESTree, Plugin, Rolldown } from "vite";

/** `import { a as b } from "./c.js"` as `const { a: b } = await importChunk("./c.js")`. */
function awaited({ specifiers, source }: ESTree.ImportDeclaration): string {
  const bindings = specifiers.map((specifier) => {
    if (specifier.type !== "ImportSpecifier") throw new Error(`${source.value} is imported other than by name`);
    const { imported, local } = specifier;
    return `${"name" in imported ? imported.name : imported.raw}:${local.name}`;
  });
  return `const{${bindings.join()}}=await importChunk(${source.raw});`;
}

/**
 * Has every lazy chunk loaded by `web/src/chunks.ts`, which tries a failed one again under a new address. That takes
 * the static imports between lazy chunks too, as these could name only the address that failed. They become copies, so
 * a module that lazy chunks share must not assign to what it exports.
 */
export function retriableChunks(): Plugin {
  return {
    name: "retriable-chunks",
    generateBundle: {
      // Vite must first have seen the imports, to add their styles.
      order: "post",
      handler(_, bundle) {
        const chunks = Object.values(bundle).filter((file): file is Rolldown.OutputChunk => file.type === "chunk");
        const firstLoad = new Set(chunks.filter(({ isEntry }) => isEntry));
        for (const { imports } of firstLoad)
          for (const chunk of chunks) if (imports.includes(chunk.fileName)) firstLoad.add(chunk);
        const lazyPaths = chunks
          .filter((chunk) => !firstLoad.has(chunk))
          .map(({ fileName }) => fileName.replace(/.*\//, "./"));

        for (const chunk of chunks) {
          for (const node of this.parse(chunk.code).body.toReversed()) {
            if (!("source" in node && node.source && lazyPaths.includes(node.source.value))) continue;
            if (node.type !== "ImportDeclaration") this.error(`${chunk.fileName} passes on a lazy chunk's exports`);
            chunk.code = chunk.code.slice(0, node.start) + awaited(node) + chunk.code.slice(node.end);
          }
          chunk.code = chunk.code.replaceAll(/\bimport\((["`](.+?)["`])\)/g, (call, literal, path) =>
            lazyPaths.includes(path) ? `importChunk(${literal})` : call,
          );
        }
      },
    },
  };
}

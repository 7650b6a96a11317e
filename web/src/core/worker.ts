import type { Call, Reply } from "./messages";

const reply = (message: Reply): void => postMessage(message);

try {
  const core = await (self.name === "small" ? import("./small") : import("../../../pkg/src/core.js"));
  addEventListener("message", ({ data }: MessageEvent<Call>) => {
    try {
      reply({ kind: "result", result: Reflect.apply(Reflect.get(core, data.name), undefined, data.args) });
    } catch (error) {
      reply({ kind: "crash", reason: String(error) });
    }
  });
  // A message sent before this point would be lost.
  reply({ kind: "ready" });
} catch (error) {
  // That is how `fetch` and `import` tell of the network.
  reply(
    error instanceof TypeError
      ? { kind: "unreachable" }
      : { kind: "crash", reason: `it could not be loaded (${error})` },
  );
}

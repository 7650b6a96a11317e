// What the core has said of each typed value. One that was a secret stays one, whatever becomes of its declaration.
import type { Options, Value } from "./core/messages";
import { toJson } from "./storage/format";

export type Typed = [name: string, value: Value];

const verdicts = new Map<string, boolean>();

/** Undefined until the core has told. */
export const isSecret = (typed: Typed): boolean | undefined => verdicts.get(toJson(typed));

/** Returns whether that is news. */
export function noteVerdict(typed: Typed, verdict: boolean): boolean {
  const known = isSecret(typed);
  if (known || known === verdict) return false;
  verdicts.set(toJson(typed), verdict);
  return true;
}

/** With each value that is known for a secret named in `secureParameters`. */
export function withSecretsNamed(options: Options): Options {
  const named = [options.secureParameters ?? []].flat();
  const others = Object.entries(options.parameters ?? {}).filter(
    (typed) => isSecret(typed) && !named.includes(typed[0]),
  );
  return others.length > 0 ? { ...options, secureParameters: [...named, ...others.map(([name]) => name)] } : options;
}

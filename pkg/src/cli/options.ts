// Turns the command's flags into the core's options.
import { analyze, type Field, form, type Options, readTyped, type Value, type Workspace } from "../core.js";
import { type Flags, WrongCall } from "./call.js";

const isAssignment = (given: string): boolean => /^[^=/\\@]+=/.test(given);

/** The path that `--parameters` names, if it names one. The Azure CLI marks a file with `@`. */
export function parameterFileOf({ parameters = [] }: Flags): string | undefined {
  // The refusal does not repeat it, as it may hold a secret.
  if (parameters.some((given) => given.trimStart().startsWith("{")))
    throw new WrongCall("--parameters takes no JSON; put it in a file, or give NAME=VALUE");
  const paths = parameters.filter((given) => !isAssignment(given));
  if (paths.length > 1) throw new WrongCall("--parameters takes only one file, and any number of NAME=VALUE");
  return paths[0]?.replace(/^@/, "");
}

/** The variables of Terraform's root module, and the parameters of the first template that is deployed. */
function declarations(workspace: Workspace): Field[] {
  const [first] = analyze({ files: workspace.files, options: { values: false } }).deployments;
  return [...new Set(["", first?.file ?? ""])].flatMap((file) => form(workspace, file).fields);
}

/** As the Azure CLI reads it: text, unless another type is declared, and a truth value in any letter case. */
function typedValue(text: string, declared: Field | undefined): Value {
  if (!declared || declared.isText) return text;
  const { value, error } = readTyped(declared.type === "bool" ? text.toLowerCase() : text);
  return error === null ? value : text;
}

function assignedValues({ parameters = [] }: Flags, workspace: Workspace): Options["parameters"] {
  const assignments = parameters.filter(isAssignment);
  if (assignments.length === 0) return undefined;
  const fields = declarations(workspace);
  const entries = assignments.map((assignment): [string, Value] => {
    const name = assignment.slice(0, assignment.indexOf("="));
    const declared = fields.find((field) => field.name.toLowerCase() === name.toLowerCase());
    return [name, typedValue(assignment.slice(name.length + 1), declared)];
  });
  return { ...workspace.options?.parameters, ...Object.fromEntries(entries) };
}

/** What the flags say wins over what the workspace has from a link. */
export function optionsOf(flags: Flags, workspace: Workspace): Options {
  const given: Options = {
    strict: flags.strict,
    apiVersion: flags["api-version"],
    providerVersion: flags["provider-version"],
    parameters: assignedValues(flags, workspace),
  };
  return {
    ...workspace.options,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

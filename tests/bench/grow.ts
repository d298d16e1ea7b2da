/** Grows a recorded plan to any size by repeating it as module.stack[0..n], with cloud ids that differ in each copy. */
import { closeSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";

// biome-ignore lint/suspicious/noExplicitAny: the recorded JSON is only rearranged here.
export type Json = any;

export interface Grown {
  plan: string;
  state: string;
  bytes: number;
  /** Whether each copy has the recorded changes. */
  changed: boolean[];
  /** What a correct review must find. */
  replacements: number;
  roots: number;
}

export const nest = (address?: string): string => `module.stack[@N@]${address ? `.${address}` : ""}`;
const inStack = (dependencies?: string[]): string[] | undefined => dependencies?.map((it) => `module.stack.${it}`);

/** Ends each cloud id with a placeholder of the same length, for `numbered` to fill. */
export const withPlaceholders = (text: string): string =>
  text.replace(/\b([a-z]+-[0-9a-f]{11})[0-9a-f]{6}/g, "$1@HEXA@");
export const numbered = (template: string, n: number): string =>
  template.replaceAll("@N@", String(n)).replaceAll("@HEXA@", n.toString(16).padStart(6, "0"));

/** The resources of a state file, as they are in one copy. */
export function nestedState(state: Json): Json[] {
  const instance = (it: Json): Json => ({ ...it, dependencies: inStack(it.dependencies) });
  return state.resources.map((it: Json) => ({ ...it, module: nest(it.module), instances: it.instances.map(instance) }));
}

/** The text of a `main.tf.json` that calls the recorded root module as the grown plan does. */
export function stackCall(recorded: string, count: number): string {
  const { variables } = JSON.parse(readFileSync(join(recorded, "plan.json"), "utf8"));
  const inputs = Object.entries<{ value: unknown }>(variables).map(([name, { value }]) => [name, value]);
  return JSON.stringify({ module: { stack: { source: "./stack", count, ...Object.fromEntries(inputs) } } });
}

function nestModule(module: Json, keepDependencies: boolean): Json {
  const resource = (it: Json): Json => ({
    ...it,
    address: nest(it.address),
    depends_on: keepDependencies ? inStack(it.depends_on) : undefined,
  });
  const children = module.child_modules?.map((child: Json) => nestModule(child, keepDependencies));
  return {
    ...module,
    address: nest(module.address),
    resources: module.resources?.map(resource),
    child_modules: children,
  };
}

function asNoOp({ action_reason: _, change: { before, before_sensitive }, ...entry }: Json): Json {
  const change = {
    actions: ["no-op"],
    before,
    after: before,
    after_unknown: {},
    before_sensitive,
    after_sensitive: before_sensitive,
  };
  return { ...entry, change };
}

/** Writes text, and for each pair of lists an array with one copy of the first list for a changed stack, or of the second. */
function write(path: string, changed: boolean[], parts: (string | [Json[], Json[]])[]): void {
  const file = openSync(path, "w");
  const template = (items: Json[]): string => withPlaceholders(JSON.stringify(items).slice(1, -1));
  for (const part of parts) {
    if (typeof part === "string") {
      writeSync(file, part);
      continue;
    }
    const templates = part.map(template);
    let separator = "";
    writeSync(file, "[");
    for (const [n, isChanged] of changed.entries()) {
      const text = templates[isChanged ? 0 : 1];
      if (!text) continue;
      writeSync(file, separator + numbered(text, n));
      separator = ",";
    }
    writeSync(file, "]");
  }
  closeSync(file);
}

export function grow(recorded: string, resources: number, out: string, changeEvery = 10): Grown {
  const [plan, state, expected] = ["plan.json", "state.tfstate", "expected.json"].map((name) =>
    JSON.parse(readFileSync(join(recorded, name), "utf8")),
  );
  const changed = Array.from(
    { length: Math.ceil(resources / plan.resource_changes.length) },
    (_, n) => n % changeEvery === 0,
  );
  const entry = (it: Json): Json => ({ ...it, address: nest(it.address), module_address: nest(it.module_address) });
  const [changes, prior] = [plan.resource_changes.map(entry), plan.prior_state.values.root_module];
  const expressions = Object.fromEntries(
    Object.entries<Json>(plan.variables ?? {}).map(([name, it]) => [name, { constant_value: it.value }]),
  );
  const stack = {
    source: "./stack",
    count_expression: { constant_value: changed.length },
    expressions,
    module: plan.configuration.root_module,
  };
  const version = `"terraform_version":${JSON.stringify(plan.terraform_version)}`;
  const paths = { plan: join(out, "plan.json"), state: join(out, "state.tfstate") };
  write(paths.plan, changed, [
    `{"format_version":"1.2",${version},"planned_values":{"root_module":{"child_modules":`,
    [[nestModule(plan.planned_values.root_module, false)], [nestModule(prior, false)]],
    '}},"resource_drift":',
    [(plan.resource_drift ?? []).map(entry), (plan.resource_drift ?? []).map(entry)],
    ',"resource_changes":',
    [changes, changes.filter((it: Json) => it.change.before !== null).map(asNoOp)],
    `,"prior_state":{"format_version":"1.0",${version},"values":{"root_module":{"child_modules":`,
    [[nestModule(prior, true)], [nestModule(prior, true)]],
    `}}},"configuration":${JSON.stringify({ ...plan.configuration, root_module: { module_calls: { stack } } })},"relevant_attributes":`,
    [(plan.relevant_attributes ?? []).map((it: Json) => ({ ...it, resource: nest(it.resource) })), []],
    ',"applyable":true,"complete":true,"errored":false}\n',
  ]);
  const stored = nestedState(state);
  write(paths.state, changed, [
    `{"version":4,${version},"serial":${state.serial},"lineage":"${state.lineage}","outputs":{},"resources":`,
    [stored, stored],
    "}\n",
  ]);

  const changedCopies = changed.filter(Boolean).length;
  const roots = Object.values<string[]>(expected.roots);
  return {
    ...paths,
    bytes: statSync(paths.plan).size,
    changed,
    replacements: roots.length * changedCopies,
    roots: new Set(roots.flat()).size * changedCopies,
  };
}

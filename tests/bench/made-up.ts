/** Writes plans of `terraform_data` resources, with the fields that `terraform show -json` gives them. */
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Values = Record<string, unknown>;

export interface Instance {
  name: string;
  key?: string | number;
  module?: string;
  dependsOn?: string[];
}

export interface Entry {
  instance: Instance;
  change: { actions: string[]; before: Values; after: Values | null } & Values;
  reason?: string;
}

export function address({ name, key, module }: Instance): string {
  const resource = `terraform_data.${name}${key === undefined ? "" : `[${JSON.stringify(key)}]`}`;
  return module ? `${module}.${resource}` : resource;
}

export const upTo = (size: number): number[] => Array.from({ length: size }, (_, n) => n);
export const counted = (size: number): string => size.toLocaleString("en");
export const hash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 24);
const idOf = (instance: Instance): string => hash(address(instance));

/** With no new value, that is unknown. */
export function replaced(instance: Instance, old: unknown, next?: unknown): Entry {
  const change = {
    actions: ["delete", "create"],
    before: { id: idOf(instance), triggers_replace: old },
    after: { triggers_replace: next },
    after_unknown: { id: true, triggers_replace: next === undefined || undefined },
    replace_paths: [["triggers_replace"]],
  };
  return { instance, change, reason: "replace_because_cannot_update" };
}

export function kept(instance: Instance, value: unknown): Entry {
  const values = { id: idOf(instance), triggers_replace: value };
  return { instance, change: { actions: ["no-op"], before: values, after: values } };
}

export const follows = (instance: Instance, source: Instance): Entry => replaced(instance, idOf(source));

export function dropped(instance: Instance, old: unknown): Entry {
  const change = { actions: ["delete"], before: { id: idOf(instance), triggers_replace: old }, after: null };
  return { instance, change, reason: "delete_because_count_index" };
}

export const reads = (...references: string[]): Values => ({ references });

export function block(name: string, trigger: Values, meta: Values = {}): Values {
  const expressions = { triggers_replace: trigger };
  return { address: `terraform_data.${name}`, mode: "managed", type: "terraform_data", name, expressions, ...meta };
}

function head(instance: Instance): Values {
  const { name, key: index } = instance;
  const provider_name = "terraform.io/builtin/terraform";
  return { address: address(instance), mode: "managed", type: "terraform_data", name, index, provider_name };
}

function priorModules(entries: Entry[]): Values {
  const resource = ({ instance, change }: Entry): Values => ({
    ...head(instance),
    values: change.before,
    sensitive_values: change.before_sensitive ?? {},
    depends_on: instance.dependsOn,
  });
  const byModule = Map.groupBy(entries, (entry) => entry.instance.module);
  const children = [...byModule].filter(([module]) => module);
  return {
    resources: byModule.get(undefined)?.map(resource),
    child_modules: children.map(([address, own]) => ({ address, resources: own.map(resource) })),
  };
}

export function plan(entries: Entry[], rootModule: Values, variables: Values = {}): string {
  const change = ({ instance, change, reason }: Entry): Values => ({
    ...head(instance),
    module_address: instance.module,
    change: { before_sensitive: {}, after_sensitive: {}, ...change },
    action_reason: reason,
  });
  const versions = { format_version: "1.2", terraform_version: "1.15.5" };
  return JSON.stringify({
    ...versions,
    variables: Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, { value }])),
    resource_changes: entries.map(change),
    prior_state: { ...versions, values: { root_module: priorModules(entries) } },
    configuration: { root_module: rootModule },
    complete: true,
  });
}

export function writeAll(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

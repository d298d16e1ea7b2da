/** Everyday shapes of plan whose cost could grow faster than their size. */
import { join } from "node:path";
import {
  address,
  block,
  counted,
  dropped,
  type Entry,
  follows,
  hash,
  type Instance,
  plan,
  reads,
  replaced,
  upTo,
} from "./made-up.ts";

export interface Made {
  files: Record<string, string>;
  /** For `tfcause review`, in the folder of the files. */
  args: string[];
  /** What a correct review says. */
  says: string;
}

export interface Shape {
  name: string;
  /** The smaller of the two sizes that are timed. */
  size: number;
  make(size: number): Made;
}

/** Arguments with their paths in a folder. */
export const placed = (folder: string, args: string[]): string[] =>
  args.map((arg) => (arg.startsWith("--") ? arg : join(folder, arg)));

const alone = (json: string, says: string): Made => ({ files: { "plan.json": json }, args: ["plan.json"], says });

function indexShift(size: number): Made {
  const users = upTo(size).map((n) => `user-${n + 1}`);
  const entries = users.map((user, key) => replaced({ name: "user", key }, `user-${key}`, user));
  entries.push(dropped({ name: "user", key: size }, `user-${size}`));
  const user = block("user", reads("var.users", "count.index"), { count_expression: reads("var.users") });
  return alone(plan(entries, { resources: [user] }, { users }), "index-shift");
}

const APP_MODULE = `variable "release" {}
resource "terraform_data" "image" { triggers_replace = var.release }
locals { image = terraform_data.image.id }
resource "terraform_data" "service" { triggers_replace = local.image }
output "id" { value = terraform_data.service.id }
`;

const appsRoot = (service: string): string => `variable "apps" {}
module "app" {
  source   = "./app"
  for_each = var.apps
  release  = each.value
}
locals { services = { for name, app in module.app : name => app.id } }
resource "terraform_data" "route" {
  for_each         = var.apps
  triggers_replace = ${service}
}
`;

function appEntries(key: string): Entry[] {
  const module = `module.app["${key}"]`;
  const inModule = ["module.app.terraform_data.image", "module.app.terraform_data.service"];
  const image = { name: "image", module };
  const service = { name: "service", module, dependsOn: inModule.slice(0, 1) };
  const route = { name: "route", key, dependsOn: inModule };
  return [replaced(image, `v1-${key}`, `v2-${key}`), follows(service, image), follows(route, service)];
}

/** Each instance of a resource reads one instance of a module, from `table`. */
function apps(table: "module.app" | "local.services", given: "plan.json" | "."): Shape["make"] {
  return (size) => {
    const keys = upTo(size).map((n) => `app${n}`);
    const each = { for_each_expression: reads("var.apps") };
    const module = {
      resources: [block("image", reads("var.release")), block("service", reads("local.image"))],
      variables: { release: {} },
      outputs: { id: { expression: reads("terraform_data.service.id", "terraform_data.service") } },
    };
    const root = {
      resources: [block("route", reads(table, "each.key"), each)],
      module_calls: { app: { source: "./app", expressions: { release: reads("each.value") }, ...each, module } },
    };
    const files = {
      "plan.json": plan(keys.flatMap(appEntries), root, { apps: Object.fromEntries(keys.map((k) => [k, `v2-${k}`])) }),
      "main.tf": appsRoot(table === "module.app" ? "module.app[each.key].id" : "local.services[each.key]"),
      "app/main.tf": APP_MODULE,
    };
    return { files, args: [given], says: `${counted(3 * size)} resources to replace, from 1 cause` };
  };
}

/** One edited resource, and others that each read the one that `sourceOf` picks. */
function spreading(sourceOf: (n: number) => number): Shape["make"] {
  return (size) => {
    const numbered = (n: number): Instance => ({ name: `r${n}` });
    const entries = [replaced(numbered(0), "old", "new")];
    const resources = [block("r0", { constant_value: "new" })];
    for (let n = 1; n < size; n++) {
      const source = numbered(sourceOf(n));
      entries.push(follows({ ...numbered(n), dependsOn: [address(source)] }, source));
      resources.push(block(`r${n}`, reads(`${address(source)}.id`, address(source))));
    }
    return alone(plan(entries, { resources }), `${counted(size)} resources to replace, from 1 cause`);
  };
}

/** Each secret is marked in one resource, and stands unmarked inside a text of another. */
function secrets(size: number): Made {
  const entries = upTo(size).flatMap((key) => {
    const [old, next] = [hash(`old ${key}`), hash(`new ${key}`)];
    const holder = replaced({ name: "password", key }, old, next);
    const marks = { triggers_replace: true };
    Object.assign(holder.change, { before_sensitive: marks, after_sensitive: marks });
    return [holder, replaced({ name: "client", key }, `connect ${old} now`, `connect ${next} now`)];
  });
  const count = { count_expression: { constant_value: size } };
  const resources = ["password", "client"].map((name) => block(name, reads("var.passwords", "count.index"), count));
  return alone(plan(entries, { resources }), `${counted(2 * size)} resources to replace`);
}

function edits(size: number): Made {
  const source = (release: string): string =>
    upTo(size)
      .map((n) => `resource "terraform_data" "r${n}" {\n  triggers_replace = "${release}-${n}"\n}\n`)
      .join("\n");
  const entries = upTo(size).map((n) => replaced({ name: `r${n}` }, `old-${n}`, `new-${n}`));
  const resources = upTo(size).map((n) => block(`r${n}`, { constant_value: `new-${n}` }));
  return {
    files: { "plan.json": plan(entries, { resources }), "head/main.tf": source("new"), "base/main.tf": source("old") },
    args: ["plan.json", "head", "--base", "base"],
    says: `${counted(size)} edits`,
  };
}

/** One object with `size` rules in one attribute, to which the plan adds a rule that opens it. */
function oneMoreRule(type: string, valuesOf: (rules: unknown[]) => object, rules: unknown[], opening: unknown): string {
  const [before, after] = [rules, [...rules, opening]].map((each) => ({ id: "one", name: "one", ...valuesOf(each) }));
  const change = { actions: ["update"], before, after, after_unknown: {}, before_sensitive: {}, after_sensitive: {} };
  const resource = { address: `${type}.one`, mode: "managed", type, name: "one", change };
  return JSON.stringify({ format_version: "1.2", terraform_version: "1.15.5", resource_changes: [resource] });
}

function policyRules(size: number): Made {
  const allow = (Action: string, Resource: string): object => ({ Effect: "Allow", Action, Resource });
  const rules = upTo(size).map((n) => allow("s3:GetObject", `arn:aws:s3:::bucket-${n}/*`));
  const valuesOf = (Statement: unknown[]): object => ({ policy: JSON.stringify({ Version: "2012-10-17", Statement }) });
  return alone(oneMoreRule("aws_iam_policy", valuesOf, rules, allow("*", "*")), "allow anything on any resource");
}

function groupRules(size: number): Made {
  const rule = (port: number, range: string): object => ({
    from_port: port,
    to_port: port,
    protocol: "tcp",
    cidr_blocks: [range],
  });
  const rules = upTo(size).map((n) => rule(443, `10.${n >> 8}.${n & 255}.0/24`));
  const json = oneMoreRule("aws_security_group", (ingress) => ({ ingress }), rules, rule(22, "0.0.0.0/0"));
  return alone(json, "the internet (0.0.0.0/0) reach tcp port 22");
}

export const SHAPES: Shape[] = [
  { name: "Index shift", size: 3_000, make: indexShift },
  { name: "Modules read by key", size: 1_000, make: apps("module.app", "plan.json") },
  { name: "Modules read by key, with sources", size: 1_000, make: apps("module.app", ".") },
  { name: "Modules read through a local", size: 1_000, make: apps("local.services", "plan.json") },
  { name: "Modules read through a local, with sources", size: 1_000, make: apps("local.services", ".") },
  { name: "Fan-out", size: 3_000, make: spreading(() => 0) },
  { name: "A long chain", size: 3_000, make: spreading((n) => n - 1) },
  { name: "Many secrets", size: 3_000, make: secrets },
  { name: "Many edits", size: 300, make: edits },
  { name: "Rules in one policy", size: 1_000, make: policyRules },
  { name: "Rules in one security group", size: 1_000, make: groupRules },
];

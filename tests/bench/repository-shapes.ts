/** Shapes of repository whose cost could follow their size, rather than that of the pull request. */
import { randomBytes } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/tfcause.ts";
import { type Commit, commitAll } from "./commits.ts";
import { block, counted, hash, kept, plan, reads, replaced, upTo, writeAll } from "./made-up.ts";

export interface Repository {
  /** What to give to `tfcause review`, in the folder of the repository. */
  path: string;
  plans: string[];
  /** What a correct review says. */
  says: string[];
}

export interface RepositoryShape {
  name: string;
  /** The smaller of the two sizes that are timed. */
  size: number;
  make(folder: string, size: number): Repository;
}

const IGNORED = { ".gitignore": "plan.json\n.venv\n" };
const RESOURCES = upTo(20).map((n) => `r${n}`);

const appModule = (release: string): string =>
  RESOURCES.reduce(
    (text, name, n) =>
      `${text}resource "terraform_data" "${name}" {\n  triggers_replace = "\${var.name}-${n === 0 ? release : "x"}"\n}\n`,
    'variable "name" {}\n',
  );

function appPlan(name: string): string {
  const module = "module.app";
  const entries = RESOURCES.slice(1).map((resource) => kept({ name: resource, module }, `${name}-x`));
  const app = {
    source: "../../modules/app",
    expressions: { name: { constant_value: name } },
    module: { variables: { name: {} }, resources: RESOURCES.map((resource) => block(resource, reads("var.name"))) },
  };
  return plan([replaced({ name: "r0", module }, `${name}-a`, `${name}-b`), ...entries], { module_calls: { app } });
}

/** Root modules that call one module, in which the pull request edits one line. `more` gives each side's other files. */
function callers(folder: string, count: number, more: (side: number) => Commit): Repository {
  const names = upTo(count).map((n) => `e${n}`);
  const each = (file: string, text: (name: string) => string): Record<string, string> =>
    Object.fromEntries(names.map((name) => [`envs/${name}/${file}`, text(name)]));
  const roots = each("main.tf", (name) => `module "app" {\n  source = "../../modules/app"\n  name = "${name}"\n}\n`);
  const base = { ...IGNORED, ...roots, "modules/app/main.tf": appModule("a"), ...more(1) };
  commitAll(folder, [base], { "modules/app/main.tf": appModule("b"), ...more(2) });
  const plans = each("plan.json", appPlan);
  writeAll(folder, plans);
  return {
    path: count === 1 ? "envs/e0/plan.json" : ".",
    plans: Object.keys(plans),
    says: [`${count} resource${count === 1 ? "" : "s"} to replace`, "modules/app/main.tf:3"],
  };
}

function ignoredData(folder: string, size: number): Repository {
  const repository = callers(folder, 1, () => ({}));
  for (const n of upTo(size)) writeAll(folder, { [`.venv/data/f${n}.csv`]: `${hash(`${n}`)},1,2\n`.repeat(140_000) });
  return repository;
}

/** A hundred kilobytes of variables, in which ten defaults differ between the sides. */
function largeModule(side: number): Commit {
  const variable = (n: number): string => `variable "v${n}" {
  description = "${hash(`${n}`).repeat(4)}"
  type = object({ a = optional(string) })
  default = { a = "${n % 50 === 0 ? side : 0}" }
}
`;
  return { "modules/app/vars.tf": upTo(500).map(variable).join("") };
}

const editedFiles = (size: number, side: number): Commit =>
  Object.fromEntries(upTo(size).map((n) => [`services/s${Math.floor(n / 100)}/f${n}.yaml`, `a: ${side}\n`]));

/** These are the shapes of ../shared/faults/scale, which has them at ten times the size. */
export const BESIDE_THE_EDIT: RepositoryShape[] = [
  { name: "Ignored data files of 4 MB", size: 4, make: ignoredData },
  { name: "Plans that share a large module", size: 30, make: (folder, size) => callers(folder, size, largeModule) },
  {
    name: "Megabytes in an edited binary file",
    size: 4,
    make: (folder, size) => callers(folder, 1, () => ({ "video.mp4": randomBytes(size * 1e6) })),
  },
  {
    name: "Unrelated edited files",
    size: 500,
    make: (folder, size) => callers(folder, 1, (side) => editedFiles(size, side)),
  },
];

const HARBOR = join(root, "tests/recorded/repositories/harbor-hierarchy/checkout");

/** The recorded Terragrunt repository, with its three units of production repeated in `count` folders. */
function harborFiles(count: number): Record<string, string> {
  const patterns = ["root.hcl", "_envcommon/*", "modules/*/*", "live/prod/**/*.hcl", "live/prod/*/*/plan.json"];
  const copies = (path: string): string[] =>
    path.startsWith("live") ? upTo(count).map((n) => path.replace("prod", `prod${n}`)) : [path];
  return Object.fromEntries(
    globSync(patterns, { cwd: HARBOR }).flatMap((path) =>
      copies(path).map((copy) => [copy, readFileSync(join(HARBOR, path), "utf8")]),
    ),
  );
}

/**
 * The pull request edits a tag in `root.hcl` and adds a zone to each region, which changes an output that another unit
 * reads. The second commit raised `backup_days` and was never applied. Every later one adds a comment to one unit's
 * `terragrunt.hcl` or, one time in fifty, to a module.
 */
export function terragrunt(folder: string, units: number, commits: number): Repository {
  const all = Object.entries(harborFiles(units / 3));
  const plans = Object.fromEntries(all.filter(([path]) => path.endsWith("plan.json")));
  const head = Object.fromEntries(all.filter(([path]) => !(path in plans)));
  const rewritten = (ending: string, from = "", to = ""): Record<string, string> =>
    Object.fromEntries(
      all.filter(([path]) => path.endsWith(ending)).map(([path, text]) => [path, text.replace(from, to)]),
    );
  const beforeEdits = { ...rewritten("root.hcl", "4520", "4410"), ...rewritten("region.hcl", ', "c"') };
  const history = [{ ...IGNORED, ...head, ...beforeEdits, ...rewritten("env.hcl", "35", "14") }, rewritten("env.hcl")];
  const [unitFiles, modules] = ["terragrunt.hcl", "main.tf"].map((ending) => Object.keys(rewritten(ending)));
  for (let n = history.length; n < commits; n++) {
    const among = (n % 50 === 0 ? modules : unitFiles) ?? [];
    const path = among[n % among.length] ?? "";
    head[path] += `# Note ${n}\n`;
    history.push({ [path]: head[path] ?? "" });
  }
  commitAll(folder, history, { ...rewritten("root.hcl"), ...rewritten("region.hcl") });
  writeAll(folder, plans);
  return { path: ".", plans: Object.keys(plans), says: [`${counted(units)} plans`, "root.hcl:7", '"Commit 1"'] };
}

export const TERRAGRUNT: RepositoryShape[] = [
  { name: "Terragrunt units, with 100 commits", size: 30, make: (folder, size) => terragrunt(folder, size, 100) },
  { name: "Commits, with 300 units", size: 100, make: (folder, size) => terragrunt(folder, 300, size) },
];

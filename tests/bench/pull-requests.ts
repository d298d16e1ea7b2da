/** The ordinary case: a recorded pull request with its sources, base and history, as it is and grown. */
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { pullRequest, scratch, shared, tfcause } from "../support/tfcause.ts";
import { type Commit, commitAll } from "./commits.ts";
import { grow, stackCall } from "./grow.ts";
import { upTo, writeAll } from "./made-up.ts";
import { review, reviewIn, run } from "./native.ts";
import { heading, median, race, row } from "./table.ts";

function recordedCases(): string[] {
  const folder = [join(shared, "pull-requests")].find(existsSync) ?? pullRequest("");
  const cases = readdirSync(folder).map((name) => join(folder, name));
  return cases.filter((path) => existsSync(join(path, "before")));
}

/** The release of Terraform that made the plans, and a folder with their providers. */
export interface Terraform {
  binary: string;
  plugins: string;
}

/** A saved plan holds its modules, so the folder is given only the providers, and nothing is downloaded. */
function terraformShow(recorded: string, { binary, plugins }: Terraform, rounds: number): string {
  const folder = scratch();
  const names = readdirSync(join(plugins, "registry.terraform.io/hashicorp"));
  const providers = Object.fromEntries(names.map((name) => [name, { source: `hashicorp/${name}` }]));
  writeAll(folder, { "main.tf.json": JSON.stringify({ terraform: { required_providers: providers } }) });
  run(binary, `-chdir=${folder}`, "init", `-plugin-dir=${plugins}`);
  const show = ["show", "-json", join(recorded, "plan.tfplan")];
  const runs = Array.from({ length: rounds }, () => run(binary, `-chdir=${folder}`, ...show));
  const seconds = median(runs.map((it) => it.seconds));
  return runs.every((it) => it.succeeded) ? `terraform show: ${seconds.toFixed(2)} s` : "terraform show fails";
}

function filesIn(folder: string): Commit {
  const files = globSync("**/*", { cwd: folder, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** Gives the pull request a history of 1,000 commits, of which one in ten touches its root module. */
function inRepository(recorded: string): string {
  const [folder, before, after] = [scratch(), filesIn(join(recorded, "before")), filesIn(join(recorded, "after"))];
  const later = upTo(999).map((n) => ({ [n % 10 === 0 ? "notes.tf" : "docs/notes.md"]: `# Note ${n}\n` }));
  commitAll(folder, [before, ...later], after);
  for (const name of Object.keys(before).filter((name) => !(name in after))) rmSync(join(folder, name));
  return folder;
}

export function measurePullRequests(rounds: number, terraform?: Terraform): void {
  heading("Pull requests with sources, base and history, ms");
  for (const recorded of recordedCases()) {
    const folder = inRepository(recorded);
    const seconds = (plan: string): number => reviewIn(folder, join(recorded, plan), ".", "--base", "main").seconds;
    const milliseconds = (plan: string): number => 1000 * median(upTo(rounds).map(() => seconds(plan)));
    row(`${basename(recorded)}, JSON`, milliseconds("plan.json"), 100);
    const peer = terraform && terraformShow(recorded, terraform, rounds);
    row(`${basename(recorded)}, saved plan`, milliseconds("plan.tfplan"), 100, peer);
  }
}

/** Sources that call one side of a pull request as `module.stack`, as the grown plan does. */
function stacked(recorded: string, side: "before" | "after", count: number): string {
  const folder = scratch();
  cpSync(join(recorded, side), join(folder, "stack"), { recursive: true });
  writeAll(folder, { "main.tf.json": stackCall(recorded, count) });
  return folder;
}

export async function measureSourcesAndBase(rounds: number): Promise<void> {
  heading("A pull request at 10,000 resources, every copy changed");
  const recorded = pullRequest("app-prefix");
  const { plan, changed } = grow(recorded, 10_000, scratch(), 1);
  const copies = changed.length;
  const args = [plan, stacked(recorded, "after", copies), "--base", stacked(recorded, "before", copies)];
  assert.match(tfcause("review", ...args), /stack\/locals\.tf:\d+/);
  await race({
    measure: "With sources and base, against without",
    most: 5,
    rounds,
    ours: () => review(...args),
    theirs: () => review(plan).seconds,
  });
}

/** Measurements of the CLI and of other programs. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { binary, consistency, scratch, tfcause } from "../support/tfcause.ts";
import type { Grown } from "./grow.ts";

export interface Run {
  seconds: number;
  /** The time on all cores, with that of git. */
  cpuSeconds: number;
  peakBytes: number;
  succeeded: boolean;
}

function runIn(cwd: string, command: string, args: string[]): Run {
  const start = performance.now();
  const done = spawnSync("time", ["--format", "%M %U %S", command, ...args], {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  const seconds = (performance.now() - start) / 1000;
  const [kibibytes = 0, user = 0, system = 0] = (done.stderr.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  return { seconds, cpuSeconds: user + system, peakBytes: 1024 * kibibytes, succeeded: done.status === 0 };
}

export const run = (command: string, ...args: string[]): Run => runIn(".", command, args);

export function reviewIn(folder: string, ...args: string[]): Run {
  const result = runIn(folder, binary, ["review", ...args]);
  assert(result.succeeded);
  return result;
}

export const review = (...args: string[]): Run => reviewIn(".", ...args);

export function nodeParse(...paths: string[]): Run {
  return run("node", "-e", "process.argv.slice(1).map((path) => JSON.parse(fs.readFileSync(path, 'utf8')))", ...paths);
}

export function checkAnswer(grown: Grown): void {
  const report = JSON.parse(tfcause("review", grown.plan, grown.state, "--format", "json"));
  const replaced: { roots: string[] }[] = report.plans[0].changes.filter(
    (change: { action: string }) => change.action === "replace",
  );
  assert.equal(replaced.length, grown.replacements);
  assert(replaced.every((change) => change.roots.length > 0));
  assert.equal(new Set(replaced.flatMap((change) => change.roots)).size, grown.roots);
  assert(!report.findings.some((finding: { code: string }) => ["stale-state", "foreign-state"].includes(finding.code)));
}

/** The time for 200 plans in one run, against the sum of their single runs. */
export function manyPlans(plan: string): number {
  const folder = scratch();
  const paths = Array.from({ length: 200 }, (_, n) => join(folder, `env${n}/plan.json`));
  for (const path of paths) cpSync(plan, path);
  return review(folder).seconds / paths.reduce((sum, path) => sum + review(path).seconds, 0);
}

/** The peak memory for a 200 MB log, against its size. */
export function logMemory(): number {
  const [path, text] = [
    join(scratch(), "terraform.log"),
    readFileSync(consistency("aws-legacy-warnings/terraform.log"), "utf8"),
  ];
  for (let n = 0; n * text.length < 200e6; n++)
    appendFileSync(path, text.replaceAll(" for aws_", ` for module.m[${n}].aws_`));
  return review(path).peakBytes / statSync(path).size;
}

/** `@terraform-visual/cli`, installed outside the project. */
export function installTerraformVisual(): (plan: string) => Run {
  const folder = scratch();
  spawnSync("npm", ["install", "--prefix", folder, "--loglevel", "error", "@terraform-visual/cli"], {
    stdio: "ignore",
  });
  return (plan) => run(join(folder, "node_modules/.bin/terraform-visual"), "--plan", plan, "--out", folder);
}

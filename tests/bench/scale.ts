/** A recorded plan, grown to 100,000 resources and to a million. */
import assert from "node:assert/strict";
import { rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pullRequest, scratch, tfcause } from "../support/tfcause.ts";
import { type Explored, explore, jsonParse, type Load, load, openPage, type Stage } from "./browser.ts";
import { type Grown, grow } from "./grow.ts";
import { growSaved } from "./grow-saved.ts";
import { checkAnswer, installTerraformVisual, manyPlans, nodeParse, type Run, review, run } from "./native.ts";
import { heading, median, race, row } from "./table.ts";

export interface Plans {
  recorded: string;
  /** 10,000 resources. */
  medium: Grown;
  /** 100,000, with one copy in ten changed, and with every copy changed. */
  large: Grown;
  changed: Grown;
}

interface Workload {
  label: string;
  grown: Grown;
  paths: string[];
  /** The most time that it should take against `JSON.parse`. */
  most: { cli: number; chromium: number };
}

export function growPlans(recorded: string): Plans {
  const sized = (resources: number, changeEvery?: number): Grown => {
    const grown = grow(recorded, resources, scratch(), changeEvery);
    checkAnswer(grown);
    return grown;
  };
  return { recorded, medium: sized(10_000), large: sized(100_000), changed: sized(100_000, 1) };
}

function workloads({ large, changed }: Plans): Workload[] {
  return [
    { label: "", grown: large, paths: [large.plan], most: { cli: 0.2, chromium: 0.6 } },
    { label: ", every copy changed", grown: changed, paths: [changed.plan], most: { cli: 0.5, chromium: 1.5 } },
    { label: ", with the state", grown: large, paths: [large.plan, large.state], most: { cli: 0.6, chromium: 1.5 } },
  ];
}

function memoryRow(of: string, { label, paths }: Workload, peakBytes: number): void {
  const bytes = paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const detail = `${(peakBytes / 1e6).toFixed(0)} MB for ${(bytes / 1e6).toFixed(0)}`;
  row(`${of} memory against input${label}`, peakBytes / bytes, 0.35, detail);
}

export async function measureCli(plans: Plans, rounds: number): Promise<void> {
  heading(`The CLI, ${basename(plans.recorded)}`);
  for (const workload of workloads(plans)) {
    const { peakBytes } = await race({
      measure: `Against Node${workload.label}`,
      most: workload.most.cli,
      rounds,
      ours: () => review(...workload.paths),
      theirs: () => nodeParse(...workload.paths).seconds,
    });
    memoryRow("Peak", workload, peakBytes);
  }
  await race({
    measure: "100,000 against 10,000",
    most: 12,
    rounds,
    ours: () => review(plans.large.plan),
    theirs: () => review(plans.medium.plan).seconds,
  });
  row("200 plans at once against one by one", manyPlans(join(plans.recorded, "plan.json")), 1.2);
}

export async function measureSavedPlan(rounds: number): Promise<void> {
  heading("A saved plan of 100,000 resources, against the same plan as JSON");
  const recorded = pullRequest("app-release");
  const { plan, changed } = grow(recorded, 100_000, scratch());
  const saved = growSaved(recorded, changed, scratch());
  const counts = (path: string): string | undefined => /^.* to replace[^,]*/m.exec(tfcause("review", path))?.[0];
  assert.equal(counts(saved), counts(plan) ?? "a count of replacements");
  const { peakBytes } = await race({
    measure: "Time",
    most: 2,
    rounds,
    ours: () => review(saved),
    theirs: () => review(plan).seconds,
  });
  row("Peak memory", peakBytes / review(plan).peakBytes, 2, `${(peakBytes / 1e6).toFixed(0)} MB`);
}

async function inChromium(stage: Stage, grown: Grown, paths: string[], explored?: Explored[]): Promise<Load> {
  const page = await openPage(stage);
  const loaded = await load(page, paths);
  assert(loaded.verdict.startsWith(`${grown.replacements.toLocaleString("en")} resources to replace`), loaded.verdict);
  explored?.push(await explore(page));
  await page.close();
  return loaded;
}

export async function measureChromium(stage: Stage, plans: Plans, rounds: number): Promise<void> {
  heading(`Chromium, ${basename(plans.recorded)}`);
  for (const workload of workloads(plans)) {
    const { label, grown, paths } = workload;
    const explored: Explored[] = [];
    const { peakBytes } = await race({
      measure: `Against JSON.parse${label}`,
      most: workload.most.chromium,
      rounds,
      ours: () => inChromium(stage, grown, paths, explored),
      theirs: () => jsonParse(stage, paths),
    });
    memoryRow("WebAssembly", workload, peakBytes);
    const slowest = median(explored.map((it) => it.slowest));
    row(`Slowest search, filter, scroll or opening, ms${label}`, slowest, 100, explored[0]?.slowestStep);
    row(`Longest task of 50 ms or more, ms${label}`, median(explored.map((it) => it.longestTask)), 49);
  }
  await race({
    measure: "100,000 against 10,000",
    most: 12,
    rounds,
    ours: () => inChromium(stage, plans.large, [plans.large.plan]),
    theirs: async () => (await inChromium(stage, plans.medium, [plans.medium.plan])).seconds,
  });
}

export async function measureMillion(stage: Stage, recorded: string): Promise<void> {
  const grown = grow(recorded, 1_000_000, scratch());
  heading(`A million resources, ${basename(recorded)}, ${(grown.bytes / 1e9).toFixed(1)} GB`);
  const runs = { CLI: review(grown.plan), WebAssembly: await inChromium(stage, grown, [grown.plan]) };
  for (const [name, { seconds, peakBytes }] of Object.entries(runs))
    row(`${name} memory, GB`, peakBytes / 1e9, 2, `${seconds.toFixed(1)} s`);
  for (const path of [grown.plan, grown.state]) rmSync(path);
}

export function comparePeers({ recorded, medium, large }: Plans): void {
  const countActions = "[.resource_changes[].change.actions] | group_by(.) | map(length)";
  const tools: [string, (plan: string) => Run][] = [
    ["tfcause review", review],
    ["Node, JSON.parse", nodeParse],
    ["jq, counting actions", (plan) => run("jq", countActions, plan)],
    ["@terraform-visual/cli", installTerraformVisual()],
  ];
  const cell = ({ succeeded, seconds, peakBytes }: Run): string =>
    succeeded ? `${seconds.toFixed(2)} s, ${(peakBytes / 1e6).toFixed(0)} MB` : "fails";
  console.log(`\n| ${basename(recorded)} | 10,000 | 100,000 |\n| --- | --- | --- |`);
  for (const [name, tool] of tools) console.log(`| ${name} | ${cell(tool(medium.plan))} | ${cell(tool(large.plan))} |`);
}

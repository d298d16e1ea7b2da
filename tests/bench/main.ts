/**
 * Prints the table in docs/performance.md. Each ratio is the median of rounds in which both sides run back to back.
 *
 *     ./dev bench [--rounds 3] [--only cli|browser] [--peers] [RECORDED_CASE...]
 */
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { chromiumPath } from "../support/chromium.ts";
import { serve } from "../support/nginx.ts";
import { corpus, root, scratch, shared } from "../support/tfcause.ts";
import { explore, jsonParse, type Load, load, openPage } from "./browser.ts";
import { type Grown, grow } from "./grow.ts";
import {
  checkAnswer,
  installTerraformVisual,
  logMemory,
  manyPlans,
  nodeParse,
  type Run,
  review,
  run,
} from "./native.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    only: { type: "string" },
    peers: { type: "boolean", default: false },
  },
});
const cases =
  positionals.length > 0 ? positionals : [join(shared, "corpus/community-vpc"), corpus("aws-stack")].filter(existsSync);
const [site, browser] = [await serve(), await chromium.launch({ executablePath: chromiumPath() })];

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

function row(measure: string, value: number, most: number, detail = ""): void {
  console.log(
    `| ${measure} | ${value.toFixed(value < 20 ? 2 : 0)} | ${most} | ${value <= most ? "met" : "MISSED"} | ${detail} |`,
  );
}

async function inChromium(
  grown: Grown,
  paths: string[],
  explored?: { slowest: number; longestTask: number }[],
): Promise<Load> {
  const page = await openPage(browser, site.url);
  const loaded = await load(page, paths);
  assert(loaded.verdict.startsWith(`${grown.replacements.toLocaleString("en")} replaced`), loaded.verdict);
  explored?.push(await explore(page));
  await page.close();
  return loaded;
}

type Timed = { seconds: number; peakBytes: number };

/** Prints the median of our time over theirs, and gives our medians. */
async function race(
  measure: string,
  most: number,
  ours: () => Timed | Promise<Timed>,
  theirs: () => number | Promise<number>,
): Promise<Timed> {
  const rounds: [Timed, number][] = [];
  for (let round = 0; round < Number(options.rounds); round++) rounds.push([await ours(), await theirs()]);
  const [seconds, other] = [median(rounds.map(([own]) => own.seconds)), median(rounds.map(([, other]) => other))];
  row(
    measure,
    median(rounds.map(([own, other]) => own.seconds / other)),
    most,
    `${seconds.toFixed(2)} s against ${other.toFixed(2)} s`,
  );
  return { seconds, peakBytes: median(rounds.map(([own]) => own.peakBytes)) };
}

async function measure(recorded: string): Promise<void> {
  const sized = (resources: number, changeEvery?: number): Grown => grow(recorded, resources, scratch(), changeEvery);
  const [small, medium, large, changed] = [sized(1_000), sized(10_000), sized(100_000), sized(100_000, 1)];
  for (const grown of [small, medium, large, changed]) checkAnswer(grown);
  console.log(
    `\n${basename(recorded)}: ${(large.bytes / 1e6).toFixed(0)} MB; ${large.replacements} replacements, or ${changed.replacements} with every copy changed\n`,
  );
  console.log("| Measure | Result | At most | | |\n| --- | --- | --- | --- | --- |");
  const workloads: [string, Grown, string[], number][] = [
    ["", large, [large.plan], 1],
    [", every copy changed", changed, [changed.plan], 2],
    [", with the state", large, [large.plan, large.state], 2],
  ];
  for (const [label, grown, paths, allowance] of workloads) {
    const bytes = paths.reduce((sum, path) => sum + statSync(path).size, 0);
    if (options.only !== "browser") {
      const { peakBytes } = await race(
        `CLI against Node${label}`,
        0.4 * allowance,
        () => review(...paths),
        () => nodeParse(...paths).seconds,
      );
      row(`CLI memory against input${label}`, peakBytes / bytes, 1.5);
    }
    if (options.only !== "cli") {
      const explored: { slowest: number; longestTask: number }[] = [];
      const { peakBytes } = await race(
        `Chromium against JSON.parse${label}`,
        0.8 * allowance,
        () => inChromium(grown, paths, explored),
        () => jsonParse(browser, paths),
      );
      row(`WASM memory against input${label}`, peakBytes / bytes, 1.5);
      row(`Slowest search, filter, scroll or opening, ms${label}`, median(explored.map((it) => it.slowest)), 100);
      row(`Longest task of 50 ms or more, ms${label}`, median(explored.map((it) => it.longestTask)), 49);
    }
  }
  if (options.only !== "browser") {
    await race(
      "CLI at 100,000 against 10,000",
      12,
      () => review(large.plan),
      () => review(medium.plan).seconds,
    );
    await race(
      "CLI at 10,000 against 1,000",
      12,
      () => review(medium.plan),
      () => review(small.plan).seconds,
    );
    row("200 plans at once against one by one", manyPlans(join(recorded, "plan.json")), 1.2);
  }
  if (options.only !== "cli") {
    await race(
      "Chromium at 100,000 against 10,000",
      12,
      () => inChromium(large, [large.plan]),
      async () => (await inChromium(medium, [medium.plan])).seconds,
    );
    const huge = sized(Math.ceil((100_000 * 1.01e9) / large.bytes));
    console.log(
      `\nA plan of ${(huge.bytes / 1e9).toFixed(2)} GB opens in Chromium in ${(await inChromium(huge, [huge.plan])).seconds.toFixed(1)} s.`,
    );
  }
  if (options.peers) comparePeers([medium, large]);
}

function comparePeers(plans: Grown[]): void {
  const tools: [string, (plan: string) => Run][] = [
    ["tfcause review", review],
    [
      "jq, counting actions",
      (plan) => run("jq", "[.resource_changes[].change.actions] | group_by(.) | map(length)", plan),
    ],
    ["@terraform-visual/cli", installTerraformVisual()],
  ];
  const cell = ({ succeeded, seconds, peakBytes }: Run): string =>
    succeeded ? `${seconds.toFixed(2)} s, ${(peakBytes / 1e6).toFixed(0)} MB` : "fails";
  console.log("\n| Tool | 10,000 | 100,000 |\n| --- | --- | --- |");
  for (const [name, tool] of tools)
    console.log(`| ${name} | ${plans.map((grown) => cell(tool(grown.plan))).join(" | ")} |`);
}

console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB; Node ${process.version}; Chromium ${browser.version()}`,
);
for (const recorded of cases) await measure(recorded);
const files = readdirSync(join(root, "dist"), { withFileTypes: true }).filter((entry) => entry.isFile());
const kilobytes = (chosen: typeof files): number =>
  chosen.reduce(
    (sum, file) => sum + brotliCompressSync(readFileSync(join(file.parentPath, file.name))).length / 1000,
    0,
  );
console.log();
row("Download with brotli, KB", kilobytes(files), 900);
row("Of which before the drop zone shows, KB", kilobytes(files.filter((file) => !file.name.includes("worker"))), 350);
row("Memory against a 200 MB log", logMemory(), 1.5);
await browser.close();
site.stop();

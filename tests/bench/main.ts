/**
 * Prints the tables in docs/performance.md. Each ratio is the median of rounds in which both sides run back to back.
 *
 *     ./dev bench [--rounds 3] [--only PART,...] [--terraform BINARY --plugins FOLDER] [RECORDED_CASE...]
 */
import { existsSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { chromiumPath } from "../support/chromium.ts";
import { serve } from "../support/nginx.ts";
import { corpus, shared } from "../support/tfcause.ts";
import { measureDownload } from "./download.ts";
import { measureGrowth } from "./growth.ts";
import { logMemory } from "./native.ts";
import { measurePullRequests, measureSourcesAndBase } from "./pull-requests.ts";
import { measureRepositories } from "./repositories.ts";
import { comparePeers, growPlans, measureChromium, measureCli, measureMillion, measureSavedPlan } from "./scale.ts";
import { heading, row } from "./table.ts";

const PARTS = [
  "cli",
  "browser",
  "peers",
  "million",
  "saved",
  "growth",
  "repositories",
  "pull-requests",
  "download",
  "log",
] as const;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    only: { type: "string", default: PARTS.join() },
    terraform: { type: "string" },
    plugins: { type: "string" },
  },
});
const rounds = Number(options.rounds);
const wants = (part: (typeof PARTS)[number]): boolean => options.only.split(",").includes(part);
if (!PARTS.some(wants)) throw new Error(`--only takes any of ${PARTS.join()}`);
const cases =
  positionals.length > 0 ? positionals : [join(shared, "corpus/community-vpc"), corpus("aws-stack")].filter(existsSync);

const [site, browser] = [await serve(), await chromium.launch({ executablePath: chromiumPath() })];
const stage = { browser, url: site.url };
const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
console.log(`${machine}; Node ${process.version}; Chromium ${browser.version()}`);

// The short runs come first, since starting a program takes longer once this process has grown.
if (wants("pull-requests")) {
  const { terraform, plugins } = options;
  const peer = terraform && plugins ? { binary: resolve(terraform), plugins: resolve(plugins) } : undefined;
  measurePullRequests(rounds, peer);
  await measureSourcesAndBase(rounds);
}
if (wants("growth")) await measureGrowth(rounds);
if (wants("repositories")) await measureRepositories(rounds);
for (const recorded of cases) {
  if (wants("cli") || wants("browser") || wants("peers")) {
    const plans = growPlans(recorded);
    if (wants("cli")) await measureCli(plans, rounds);
    if (wants("browser")) await measureChromium(stage, plans, rounds);
    if (wants("peers")) comparePeers(plans);
  }
  if (wants("million")) await measureMillion(stage, recorded);
}
if (wants("saved")) await measureSavedPlan(rounds);
if (wants("download")) await measureDownload(stage);
if (wants("log")) {
  heading("A log of 200 MB");
  row("Peak memory against input", logMemory(), 1.5);
}
await browser.close();
site.stop();

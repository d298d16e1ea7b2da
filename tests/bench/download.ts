/** What the page really fetches, as it would be with brotli. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { corpus, root, tfcause } from "../support/tfcause.ts";
import type { Stage } from "./browser.ts";
import { heading, row } from "./table.ts";

/** The files that are fetched by the time that `selector` shows, and a second more. */
async function fetchedFor({ browser, url }: Stage, address: string, selector: string): Promise<string[]> {
  const context = await browser.newContext();
  const fetched = new Set<string>();
  context.on("request", (request) => fetched.add(request.url()));
  const page = await context.newPage();
  await page.goto(address);
  await page.locator(selector).first().waitFor();
  await page.waitForTimeout(1000);
  await context.close();
  return [...fetched]
    .filter((it) => it.startsWith(url))
    .map((it) => it.slice(url.length).split("?")[0] || "index.html");
}

function kilobytes(names: string[]): number {
  const sizes = names.map((name) => brotliCompressSync(readFileSync(join(root, "dist", name))).length);
  return sizes.reduce((sum, bytes) => sum + bytes / 1000, 0);
}

export async function measureDownload(stage: Stage): Promise<void> {
  heading("Download with brotli, KB");
  const link = tfcause("link", corpus("aws-stack/plan.json"), "--site", stage.url).trim();
  row("To open a link", kilobytes(await fetchedFor(stage, link, ".cause")), 545);
  const toReview = await fetchedFor(stage, stage.url, ".drop-zone");
  const [engine, page] = [true, false].map((wanted) => toReview.filter((name) => name.includes("engine") === wanted));
  const detail = `and ${kilobytes(engine ?? []).toFixed(0)} for the engine, while a file is picked`;
  row("Before the drop zone shows", kilobytes(page ?? []), 314, detail);
}

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { serve } from "../support/nginx.ts";
import { corpus, root, tfcause } from "../support/tfcause.ts";
import { open, pick, showChange, test, text, verdict } from "./dashboard.ts";

const plan = corpus("aws-stack/plan.json");

test("a link from the CLI opens in a fresh profile, at a cause or a resource", async ({ browser, site }) => {
  const visit = async (...more: string[]) => {
    const page = await (await browser.newContext()).newPage();
    await page.goto(tfcause("link", plan, "--site", site.url, ...more).trim());
    return page;
  };
  const page = await visit();
  await expect(page.locator("li.cause").nth(1)).toContainText("module.network.aws_vpc.this");
  await expect(page.locator(".alert")).toContainText("this link leaves out");
  await expect((await visit("--cause", "2")).locator(".cause-head h2")).toHaveText("module.network.aws_vpc.this");
  const address = 'module.data.aws_dynamodb_table.this["orders"]';
  await expect((await visit("--full", "--resource", address)).locator(".forcing")).toContainText("hash_key");
});

test("the Share button gives a full link and a report file, both masked", async ({ page, context }) => {
  await open(page, corpus("secrets-core/plan.json"));
  await showChange(page, "terraform_data.copy");
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Full" }).click();
  await expect(page.getByRole("dialog")).toContainText("Nothing is left out");
  const other = await context.newPage();
  await other.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await expect(other.locator(".diff")).toContainText("(sensitive)");
  await expect(other.locator("body")).not.toContainText("CANARY");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download report" }).click();
  const file = await (await download).path();
  expect(tfcause("review", file, "--diffs")).not.toContain("CANARY");
  await pick(other, file);
  await expect(other).not.toHaveURL(/r=1/);
  await expect(verdict(other)).toHaveText(await verdict(page).innerText());
});

test("an encrypted report opens from its link, and each fault has its message", async ({ page, site }) => {
  const link = tfcause(
    "review",
    plan,
    "--format",
    "report",
    "--encrypt",
    "--out",
    join(site.folder, "7.tfcause"),
    "--site",
    site.url,
  ).trim();
  const faults: [string, string][] = [
    [link.replace(/key=.*/, `key=${"A".repeat(43)}`), "the key does not open this report"],
    [link.replace("7.tfcause", "8.tfcause"), "no such report on this site"],
    [`${site.url}#file=${encodeURIComponent(site.url.replace("127.0.0.1", "localhost"))}7.tfcause`, "on another site"],
    [`${site.url}#r=1.AAAA`, "damaged or cut short"],
    [`${site.url}#r=9.AAAA`, "a newer tfcause made it"],
  ];
  for (const [address, message] of faults) {
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await page.goto(link);
  await showChange(page, "aws_vpc.this");
  await expect(page.locator(".forces")).toBeVisible();
});

test("the frozen link opens", async ({ page, site }) => {
  await page.goto(site.url + new URL(text(join(root, "tests/frozen/v1.link"))).hash);
  await expect(page.locator("li.cause").first()).toBeVisible();
});

test("an upgrade never pairs a page with another build's worker", async ({ page }) => {
  const site = await serve();
  const stamp = async (): Promise<string> => {
    const request = page.waitForEvent("worker").then((worker) =>
      worker.evaluate(async () => {
        while (!performance.getEntriesByType("resource").some((it) => it.name.includes(".wasm")))
          await new Promise((done) => setTimeout(done, 20));
        return performance.getEntriesByType("resource").at(-1)?.name ?? "";
      }),
    );
    await page.goto(site.url);
    return (await request).split("?v=")[1] ?? "";
  };
  const old = await stamp();
  await open(page, plan);

  // A new release: both programs get a new stamp, and the page new hashed names. The worker's names stay.
  const fresh = [...old].reverse().join("");
  for (const name of readdirSync(site.folder).filter((it) => /\.(wasm|js|html)$/.test(it))) {
    const rename = (it: string): string => it.replaceAll("tfcause-web-", "tfcause-web-new");
    const content = readFileSync(join(site.folder, name), "latin1").replaceAll(old, fresh);
    writeFileSync(join(site.folder, rename(name)), name === "index.html" ? rename(content) : content, "latin1");
  }
  // A tab left open, whose cache has been cleared, meets the new worker and refuses it.
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await pick(page, corpus("drift-aws/plan.json"));
  await expect(page.getByRole("alert")).toContainText("upgraded after the page was loaded");
  expect(await stamp()).toBe(fresh);
  await open(page, plan);
  site.stop();
});

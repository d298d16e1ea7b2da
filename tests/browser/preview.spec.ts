import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { root } from "../support/tfcause.ts";
import { open, tab, test, verdict } from "./dashboard.ts";

const pullRequest = (path: string): string => join(root, "tests/recorded/pull-requests", path);

async function addFolder(page: Page, folder: string): Promise<void> {
  await page.locator("input[webkitdirectory]").first().setInputFiles(folder);
}

test("a state and a folder of sources give a preview", async ({ page }) => {
  await open(page, pullRequest("factory-offboard/state.tfstate"));
  await addFolder(page, pullRequest("factory-offboard/after"));
  await expect(verdict(page)).toHaveText("Preview: 5 to destroy, 4 to change, 1 to create");
  await tab(page, "Preview").click();
  await expect(page.locator(".disclaimer")).toContainText("not a plan");
  await expect(page.locator(".predictions li").first()).toContainText("destroy");
});

test("a cause says where its value is set", async ({ page }) => {
  await open(page, pullRequest("app-release/plan.json"));
  await addFolder(page, pullRequest("app-release/after"));
  await expect(page.locator("li.cause").first()).toContainText("set at terraform.tfvars:2");
});

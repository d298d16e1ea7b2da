import { expect } from "@playwright/test";
import { pullRequest } from "../support/tfcause.ts";
import { addFolder, open, tab, test, verdict } from "./dashboard.ts";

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
  await expect(tab(page, "Files")).toContainText("2");
  await page.locator(".cause button").first().click();
  await expect(page.locator(".start")).toContainText("set at terraform.tfvars:2");
});

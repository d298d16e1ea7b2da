import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./support/chromium.ts";

export default defineConfig({
  testDir: "browser",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: chromiumPath() } },
});

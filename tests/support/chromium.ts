import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** `$CHROMIUM`, or one on the PATH; else nothing, which makes Playwright use the one it installed. */
export function chromiumPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = [process.env.CHROMIUM ?? "chromium", "chromium-browser", "google-chrome"];
  return names
    .flatMap((name) => (name.includes("/") ? [name] : folders.map((folder) => join(folder, name))))
    .find(existsSync);
}

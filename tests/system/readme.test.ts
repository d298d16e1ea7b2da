/** The example that the README opens with is what the CLI prints. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, root, run } from "../support/tfcause.ts";

const readme = readFileSync(join(root, "README.md"), "utf8");
const example = join(root, "tests/recorded/example");

test("its diff is the recorded one", () => {
  const [, diff] = readme.match(/```diff\n(.*?)```/s) ?? [];
  assert(readFileSync(join(example, "edits.diff"), "utf8").includes(diff));
});

test("each line of its comment is in the real one", async () => {
  const { out } = await run([binary, "review", "tfplan", "--base", "edits.diff", "--format", "markdown"], example);
  const quoted = [...readme.matchAll(/^> +(.*?)\\?$/gm)].map(([, line]) => line);
  assert(quoted.length > 10);
  for (const line of quoted) assert(out.includes(line), line);
});

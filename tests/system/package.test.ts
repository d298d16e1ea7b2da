/** The packed JavaScript package, installed outside the checkout. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { consistency, corpus, formats, root, scratch, tfcause } from "../support/tfcause.ts";

const folder = scratch();
const { version } = JSON.parse(readFileSync(join(root, "js/package.json"), "utf8"));
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--offline", "--no-audit", join(root, `target/tfcause-${version}.tgz`)], {
  cwd: folder,
});
writeFileSync(join(folder, "api.js"), 'export * from "tfcause";');
const { review, TfcauseError }: typeof import("../../js/index.d.ts") = await import(join(folder, "api.js"));

test("WebAssembly gives the same report as the native binary, for every recorded case", () => {
  const cases = [corpus, consistency].flatMap((kind) => readdirSync(kind("")).map(kind));
  for (const recorded of cases) {
    const names = readdirSync(recorded).filter((name) =>
      /^(plan.json|plan.tfplan|state.tfstate|schema.json|apply.jsonl|terraform.log|console.txt)$/.test(name),
    );
    const paths = names.map((name) => join(recorded, name));
    const report = review(
      paths.map((name) => ({ name, bytes: readFileSync(name) })),
      { diffs: true },
    );
    assert.deepEqual(report, JSON.parse(tfcause("review", ...paths, "--format", "json", "--diffs")), recorded);
  }
});

test("a saved plan and a plan's text are reviewed alone, as the native binary does", () => {
  for (const name of [formats("staging/plan.tfplan"), formats("staging/plan.txt")]) {
    const bytes = readFileSync(name);
    const native = JSON.parse(tfcause("review", name, "--format", "json", "--diffs"));
    assert.deepEqual(review([{ name, bytes }], { diffs: true }), native);
    assert.equal(review(bytes).plans[0]?.changes.length, 7);
  }
});

test("errors are typed", () => {
  assert.throws(
    () => review(new Uint8Array()),
    (error) => error instanceof TfcauseError && error.kind === "empty" && error.file === "plan.json",
  );
  assert.throws(() => review("{}" as never), TypeError);
});

test("its types resolve, and reject a misuse", () => {
  const program =
    'import { review } from "tfcause";\nexport const roots: string[] = review(new Uint8Array()).plans[0].changes[0].roots;\n// @ts-expect-error\nreview("text");\n';
  writeFileSync(join(folder, "use.ts"), program);
  assert.equal(
    execFileSync(
      join(root, "tests/node_modules/.bin/tsc"),
      ["--noEmit", "--strict", "--module", "nodenext", "use.ts"],
      { cwd: folder, encoding: "utf8" },
    ),
    "",
  );
});

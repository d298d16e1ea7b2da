/** What makes a large review quick must not change it. Nothing here is timed. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { grow } from "../bench/grow.ts";
import { growSaved } from "../bench/grow-saved.ts";
import { writeAll } from "../bench/made-up.ts";
import { checkAnswer } from "../bench/native.ts";
import { BESIDE_THE_EDIT, terragrunt } from "../bench/repository-shapes.ts";
import { SHAPES } from "../bench/shapes.ts";
import { binary, corpus, pullRequest, scratch, tfcause } from "../support/tfcause.ts";

const reviewIn = (cwd, args, variables = {}) =>
  execFileSync(binary, ["review", ...args], {
    cwd,
    env: { ...process.env, ...variables },
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });

function assertSameOnAnyCores(folder, args) {
  const [one, four] = ["1", "4"].map((RAYON_NUM_THREADS) =>
    reviewIn(folder, [...args, "--format", "json"], { RAYON_NUM_THREADS }),
  );
  assert(one === four, "The review depends on the number of cores.");
}

test("a plan that is traced in several batches has every root, on any number of cores", () => {
  const grown = grow(corpus("aws-stack"), 7_000, scratch(), 1);
  checkAnswer(grown);
  assertSameOnAnyCores(".", [grown.plan]);
});

test("a chain that runs through several batches has one cause", () => {
  const folder = scratch();
  const { files, args, says } = SHAPES.find((shape) => shape.name === "A long chain").make(5_000);
  writeAll(folder, files);
  assert(reviewIn(folder, args).includes(says));
});

for (const shape of SHAPES.filter(({ name }) => name.startsWith("Rules"))) {
  test(`${shape.name}: the one that is added is found among thousands`, () => {
    const [folder, { files, args, says }] = [scratch(), shape.make(6_000)];
    writeAll(folder, files);
    assert(reviewIn(folder, args).includes(says));
  });
}

test("a saved plan that is unpacked in many pieces has the changes of its JSON", () => {
  const recorded = pullRequest("app-prefix");
  const { plan, changed } = grow(recorded, 1_000, scratch(), 2);
  const changesIn = (path) =>
    JSON.parse(tfcause("review", path, "--format", "json"))
      .plans[0].changes.filter(({ address }) => !address.includes("].module."))
      .map(({ address, action }) => `${action} ${address}`);
  assert(changesIn(plan).length > 100);
  assert.deepEqual(changesIn(growSaved(recorded, changed, scratch())), changesIn(plan));
});

for (const { name, make } of BESIDE_THE_EDIT) {
  test(`${name} do not hide the edit`, () => {
    const folder = scratch();
    const { path, says } = make(folder, 3);
    const text = reviewIn(folder, [path, "--base", "main"]);
    for (const phrase of says) assert(text.includes(phrase), text);
  });
}

test("git is run a few times, however many commits touch the units", () => {
  const [folder, tools] = [scratch(), scratch()];
  const { says } = terragrunt(folder, 30, 300);
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeAll(tools, { git: `#!/bin/sh\necho run >> '${tools}/runs'\nexec '${git}' "$@"\n` });
  chmodSync(join(tools, "git"), 0o755);
  const text = reviewIn(folder, [".", "--base", "main", "--diffs"], { PATH: `${tools}:${process.env.PATH}` });
  for (const phrase of says) assert(text.includes(phrase), text);
  assert(readFileSync(join(tools, "runs"), "utf8").split("\n").length < 30);
  assertSameOnAnyCores(folder, [".", "--base", "main"]);
});

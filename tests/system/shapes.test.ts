/** The benchmark's shapes, at sizes past those at which tfcause changes its method. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { writeAll } from "../bench/made-up.ts";
import { placed, SHAPES } from "../bench/shapes.ts";
import { scratch, tfcause } from "../support/tfcause.ts";

const SIZE = 150;

function written(name, edit = (files) => files) {
  const [folder, { files, args, says }] = [scratch(), SHAPES.find((shape) => shape.name === name).make(SIZE)];
  writeAll(folder, edit(files));
  return { args: placed(folder, args), says };
}

const planOf = ({ args }) => JSON.parse(tfcause("review", ...args, "--format", "json")).plans[0];

for (const { name } of SHAPES) {
  test(`${name} is summed up in a screen or two`, () => {
    const { args, says } = written(name);
    const text = tfcause("review", ...args);
    assert(text.includes(says), text);
    assert(text.split("\n").length < 120, text);
  });
}

for (const { name } of SHAPES.filter((shape) => shape.name.startsWith("Modules"))) {
  test(`${name}: each reader is traced to the module with its own key`, () => {
    const routes = planOf(written(name)).changes.filter((change) => change.address.includes("route"));
    assert.equal(routes.length, SIZE);
    for (const { address, roots } of routes)
      assert.deepEqual(roots, [`module.app${address.slice(address.indexOf("["))}.terraform_data.image`]);
  });
}

const linesBehind = (plan, address) =>
  plan.changes
    .find((change) => change.address === address)
    .causes.flatMap((cause) => plan.causes[cause].origins.filter((it) => it.edited).map((it) => it.line))
    .sort((a, b) => a - b);

test("each of many edits explains its own change, and two in one value both do", () => {
  const joined = (text) =>
    `${text.replace(/"(old|new)-7"/, "join(local.dash, [local.release, local.number])")}
locals {
  dash    = "-"
  release = "${text.includes("new") ? "new" : "o"}"
  number  = "${text.includes("new") ? "7" : "8"}"
}
`;
  const plan = planOf(
    written("Many edits", (files) => ({
      "plan.json": files["plan.json"]
        .replace('old-7"', 'o-8"')
        .replace('old-7"', 'o-8"')
        .replace('{"constant_value":"new-7"}', '{"references":["local.dash","local.release","local.number"]}'),
      "head/main.tf": joined(files["head/main.tf"]),
      "base/main.tf": joined(files["base/main.tf"]),
    })),
  );
  for (let n = 0; n < SIZE; n++)
    assert.deepEqual(linesBehind(plan, `terraform_data.r${n}`), n === 7 ? [4 * SIZE + 3, 4 * SIZE + 4] : [4 * n + 2]);
});

test("no copy of one of many secrets is shown", () => {
  const text = tfcause("review", ...written("Many secrets").args, "--diffs");
  assert.doesNotMatch(text, /connect [0-9a-f]{8}/);
  assert.match(text, /connect \(sensitive\) now/);
});

test("a long fix is left out of the summary whole, and is there with --diffs", () => {
  const { args } = written("Index shift");
  assert.doesNotMatch(tfcause("review", ...args), /state mv/);
  assert(tfcause("review", ...args, "--diffs").match(/state mv/g).length > SIZE);
});

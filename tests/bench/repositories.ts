/** Times the review of a whole repository, with its base and its history. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { binary, corpus, scratch } from "../support/tfcause.ts";
import { grow } from "./grow.ts";
import { nodeParse, type Run, review, reviewIn } from "./native.ts";
import { BESIDE_THE_EDIT, type RepositoryShape, TERRAGRUNT, terragrunt } from "./repository-shapes.ts";
import { heading, race, row } from "./table.ts";

interface Prepared {
  review(): Run;
  plans: string[];
}

/** Writes the repository, and checks its review. */
function prepare(make: RepositoryShape["make"], size: number): Prepared {
  const folder = scratch();
  const { path, plans, says } = make(folder, size);
  const args = [path, "--base", "main"];
  const text = execFileSync(binary, ["review", ...args, "--diffs"], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  for (const phrase of says) assert(text.includes(phrase), `The review does not say "${phrase}":\n${text}`);
  return { review: () => reviewIn(folder, ...args), plans: plans.map((plan) => join(folder, plan)) };
}

async function measureGrowthOf(shape: RepositoryShape, rounds: number): Promise<Prepared> {
  const [small, large] = [prepare(shape.make, shape.size), prepare(shape.make, 10 * shape.size)];
  const measure = `${shape.name}: 10 N against N = ${shape.size}`;
  await race({ measure, most: 12, rounds, ours: large.review, theirs: () => small.review().seconds });
  return large;
}

export async function measureRepositories(rounds: number): Promise<void> {
  heading("Repositories");
  const plain = grow(corpus("aws-stack"), 10_000, scratch());
  const inCpuTime = (run: Run): Run => ({ ...run, seconds: run.cpuSeconds });
  for (const shape of BESIDE_THE_EDIT) {
    const large = await measureGrowthOf(shape, rounds);
    const { peakBytes } = await race({
      measure: "… CPU time at 10 N, against a plain plan of 10,000 resources",
      most: 20,
      rounds,
      ours: () => inCpuTime(large.review()),
      theirs: () => review(plain.plan).cpuSeconds,
    });
    row("… peak memory at 10 N, MB", peakBytes / 1e6, 200);
  }
  for (const shape of TERRAGRUNT) await measureGrowthOf(shape, rounds);
  const whole = prepare((folder, units) => terragrunt(folder, units, 1_000), 300);
  await race({
    measure: "300 units and 1,000 commits, against parsing their plans in Node",
    most: 3,
    rounds,
    ours: whole.review,
    theirs: () => nodeParse(...whole.plans).seconds,
  });
}

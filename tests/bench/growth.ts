/** Times each shape at two sizes. */
import assert from "node:assert/strict";
import { scratch, tfcause } from "../support/tfcause.ts";
import { writeAll } from "./made-up.ts";
import { review } from "./native.ts";
import { placed, SHAPES, type Shape } from "./shapes.ts";
import { heading, race } from "./table.ts";

/** Writes the shape, checks its review, and gives the arguments for that. */
function prepare(shape: Shape, size: number): string[] {
  const [folder, { files, args, says }] = [scratch(), shape.make(size)];
  writeAll(folder, files);
  const text = tfcause("review", ...placed(folder, args));
  assert(text.includes(says), `${shape.name} does not say "${says}":\n${text.slice(0, 2000)}`);
  return placed(folder, args);
}

export async function measureGrowth(rounds: number): Promise<void> {
  heading("Time at 10 N against N");
  for (const shape of SHAPES) {
    const [small, large] = [prepare(shape, shape.size), prepare(shape, 10 * shape.size)];
    await race({
      measure: `${shape.name}, N = ${shape.size}`,
      most: 12,
      rounds,
      ours: () => review(...large),
      theirs: () => review(...small).seconds,
    });
  }
}

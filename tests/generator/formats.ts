/** Holds the three formats of one run against each other. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { tfcause } from "../support/tfcause.ts";

interface Review {
  plans: { name?: string; changes: { address: string; action: string; why: string }[] }[];
  doubts?: unknown[];
}

const PLANS = ["plan.json", "plan.txt", "tfplan"];

function review(folder: string, ...files: string[]): Review {
  const paths = files.map((file) => join(folder, file));
  return JSON.parse(tfcause("review", ...paths, "--format", "json", "--diffs"));
}

/** The source and data files of a run, each by its own path, since the folder holds its plan too. */
export function sourcesIn(folder: string): string[] {
  const entries = readdirSync(folder).filter((name) => !PLANS.includes(name) && !name.startsWith("."));
  return entries.filter((name) => /^m\d+$|\.(tf|tfvars|yaml|tftpl)$/.test(name)).map((name) => join(folder, name));
}

/** The saved plan must give the whole review that it gives with its JSON, and the text the same changes. */
export function differences(folder: string): string[] {
  const [both, saved, text] = [
    review(folder, "plan.json", "tfplan"),
    review(folder, "tfplan"),
    review(folder, "plan.txt"),
  ];
  const unnamed = ({ plans }: Review): unknown => plans.map((plan) => ({ ...plan, name: undefined }));
  const changes = ({ plans }: Review): string[] =>
    plans.flatMap((plan) => plan.changes.map(({ address, action, why }) => `${address} ${action} ${why}`));
  const found: string[] = [];
  if (!isDeepStrictEqual(unnamed(saved), unnamed(both))) found.push(`${folder}/tfplan`);
  if (!isDeepStrictEqual(changes(text), changes(both)) || text.doubts?.length) found.push(`${folder}/plan.txt`);
  return found;
}

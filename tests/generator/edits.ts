/**
 * Checks which edit tfcause gives each change to, on random pull requests, against real OpenTofu. An edit is behind a
 * change if the change is planned otherwise with that edit alone than with none; it may also be named if leaving it out
 * of the rest makes a difference. Where the base holds a merge that was never applied, both can make one value unknown, and
 * the plans then read the same. So an edit may also be named if it brings the change about with that merge left out.
 *
 *     ./dev generate edits --seeds 100 [--from 0] [--keep FOLDER]
 */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { scratch, tfcause } from "../support/tfcause.ts";
import { type Edit, edited, pullRequest } from "./pull-request.ts";
import { Random } from "./random.ts";

/** Stands among the numbers of edits for what the base would plan too. */
const NO_EDIT = -1;

interface Place {
  file: string;
  line: number;
  last_line?: number;
  deleted?: boolean;
}

interface Truth {
  places: Place[];
  changes: Record<string, { required: number[]; allowed: number[] }>;
}

interface Cause {
  origins?: (Place & { edited?: boolean })[];
  unexplained?: boolean;
  evidence: string;
}

interface Planned {
  resource_changes: { address: string; mode: string; change: Record<string, unknown> & { actions: string[] } }[];
}

function write(folder: string, files: Map<string, string>): void {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** The line that is new, or else the one that is gone. */
function placeOf(edit: Edit, base: Map<string, string>, head: Map<string, string>): Place {
  const added = edit.after.split("\n").find((line) => !edit.before.includes(line));
  const wanted = added ?? edit.before.trimEnd();
  for (const [file, text] of added ? head : base) {
    const line = text.split("\n").findIndex((each) => each.includes(wanted)) + 1;
    if (line > 0) return { file, line, deleted: !added };
  }
  throw new Error(`${wanted} is in no file`);
}

function record(seed: number, folder: string): Truth {
  const { files, unapplied, edits } = pullRequest(new Random(seed));
  const [cwd, env] = [join(folder, "after"), { ...process.env, TF_CLI_CONFIG_FILE: devNull }];
  const tofu = (...args: string[]): string =>
    execFileSync("tofu", args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  const base = edited(files, unapplied);
  const plan = (made: Edit[], start = base): Map<string, string> => {
    write(cwd, edited(start, made));
    tofu("plan", "-refresh=false", "-out", "../tfplan");
    const json = tofu("show", "-json", "../tfplan");
    writeFileSync(join(folder, "plan.json"), json);
    const all = (JSON.parse(json) as Planned).resource_changes;
    const changing = all.filter(({ mode, change }) => mode === "managed" && change.actions[0] !== "no-op");
    return new Map(changing.map(({ address, change }) => [address, JSON.stringify(change)]));
  };
  write(cwd, files);
  tofu("init");
  tofu("apply", "-auto-approve");
  write(join(folder, "before"), base);
  const none = plan([]);
  const alone = edits.map((edit) => plan([edit]));
  const without = edits.map((edit) => plan(edits.filter((other) => other !== edit)));
  const withoutMerge = unapplied.length > 0 ? edits.map((edit) => plan([edit], files)) : [];
  const all = plan(edits);

  const changes: Truth["changes"] = {};
  for (const [address, change] of all) {
    const required = [...edits.keys()].filter((n) => alone[n]?.get(address) !== none.get(address));
    if (none.has(address)) required.unshift(NO_EDIT);
    const needed = [...edits.keys()].filter((n) => without[n]?.get(address) !== change);
    const enough = [...edits.keys()].filter((n) => withoutMerge[n]?.has(address));
    changes[address] = { required, allowed: [...required, ...needed, ...enough] };
  }
  return { places: edits.map((edit) => placeOf(edit, base, edited(base, edits))), changes };
}

function editsOf(cause: Cause, places: Place[]): number[] {
  const holds = (origin: Place, place: Place): boolean =>
    origin.file === place.file &&
    Boolean(origin.deleted) === place.deleted &&
    origin.line <= place.line &&
    place.line <= (origin.last_line ?? origin.line);
  const origins = (cause.origins ?? []).filter((origin) => origin.edited);
  const named = places.flatMap((place, n) => (origins.some((origin) => holds(origin, place)) ? [n] : []));
  return cause.unexplained ? [NO_EDIT] : named;
}

class Tally {
  total = 0;
  exact = 0;
  wrong = 0;
  statedAsFact = 0;

  toString(): string {
    return `${this.exact} of ${this.total} exact; ${this.wrong} with a wrong edit, ${this.statedAsFact} of them stated as fact`;
  }
}

function score(folder: string, truth: Truth): void {
  const paths = [join(folder, "plan.json"), join(folder, "after"), "--base", join(folder, "before")];
  const { changes, causes } = JSON.parse(tfcause("review", ...paths, "--format", "json")).plans[0];
  for (const { address, action, causes: positions } of changes) {
    const wanted = truth.changes[address];
    if (!wanted) continue;
    const own: Cause[] = positions.map((position: number) => causes[position]);
    const got = own.flatMap((cause) => editsOf(cause, truth.places));
    const isWrong = (cause: Cause): boolean => {
      const claims = cause.unexplained || cause.origins?.some((origin) => origin.edited);
      return Boolean(claims) && !editsOf(cause, truth.places).some((n) => wanted.allowed.includes(n));
    };
    const isExact = wanted.required.every((n) => got.includes(n)) && got.every((n) => wanted.allowed.includes(n));
    const isStated = own.some((cause) => isWrong(cause) && cause.evidence !== "inferred");
    for (const tally of [tallyOf(action), tallyOf("all")]) {
      tally.total++;
      tally.exact += Number(isExact);
      tally.wrong += Number(own.some(isWrong));
      tally.statedAsFact += Number(isStated);
    }
    if (!isExact && options.verbose)
      console.log(`${folder}: ${action} ${address}: wanted ${wanted.required}; got ${got}${isStated ? " STATED" : ""}`);
  }
}

function tallyOf(action: string): Tally {
  const tally = tallies.get(action) ?? new Tally();
  tallies.set(action, tally);
  return tally;
}

const { values: options } = parseArgs({
  options: {
    seeds: { type: "string", default: "100" },
    from: { type: "string", default: "0" },
    keep: { type: "string" },
    verbose: { type: "boolean", default: false },
  },
});
const [home, tallies] = [options.keep ?? scratch(), new Map<string, Tally>()];
for (let seed = Number(options.from); seed < Number(options.from) + Number(options.seeds); seed++) {
  const folder = join(home, String(seed));
  const truthFile = join(folder, "truth");
  if (!existsSync(truthFile)) writeFileSync(truthFile, JSON.stringify(record(seed, folder)));
  score(folder, JSON.parse(readFileSync(truthFile, "utf8")));
}
for (const [action, tally] of [...tallies].sort()) console.log(`${action.padEnd(8)} ${tally}`);
const { total, exact, statedAsFact } = tallyOf("all");
process.exitCode = total > 0 && exact >= 0.9 * total && statedAsFact === 0 ? 0 : 1;
